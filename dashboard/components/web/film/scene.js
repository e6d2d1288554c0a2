/** A saved scene as a playlist shows it: a still court, with the item's drawings and the tools for them. */

import { listenForKeys } from "../court/keys.js";
import { spotsOf } from "../court/scene.js";
import { Still } from "../court/still.js";
import { html, write } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { EntryTools } from "./entry.js";
import { Telestration, stillFootage } from "./telestration.js";

/** To `EntryTools` it is a replay of one frame. */
class ListedScene extends Still {
  row = 0;
  playing = false;
  #hint = html("div", { class: "hint" });
  #telestration = new Telestration(this.board);
  #entry = new EntryTools(this);

  /** @param {import("../shared/types.js").Host} host */
  constructor(host) {
    super(host);
    this.board.element.append(this.#hint);
    const entry = this.#entry;
    listenForKeys(this, (event) => entry.key(event) || entry.skipKey(event, entry.isOpen ? {} : { " ": 1 }));
  }

  get clip() {
    return stillFootage(spotsOf(this.data.reacted ?? this.data.scene), this.host.data.film.ids);
  }

  seek() {}

  goTo() {}

  /** Nothing of the scene itself can change. */
  report() {}

  update() {
    const { selected } = this;
    super.update();
    this.selected = selected;
    this.#entry.offer(this.host.data.film, false);
  }

  /** @param {number} now */
  draw(now) {
    if (!this.editor) return;
    super.draw(now);
    this.#telestration.draw(this.#entry.shown, this.clip, 0, this.picture());
    this.#entry.draw();
    write(this.#hint, this.#entry.hint);
  }
}

export default mounter(ListedScene);
