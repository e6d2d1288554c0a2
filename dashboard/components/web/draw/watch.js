/** A drawn play as a playlist shows it: its typical run, and what it gives. */

import { listenForKeys } from "../court/keys.js";
import { changeDetector, html, write } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { summaryOf } from "./answer.js";
import { Playback } from "./playback.js";

/** @import {Host} from "../shared/types.js" */

class Watch {
  #title = html("strong", { class: "title" });
  #summary = html("div", { class: "summary" });
  root = html("div", { class: "court draw watch", "data-testid": "drawn-play" });
  #isNew = changeDetector();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.playback = new Playback(host, () => host.report(host.data.item_id));
    this.root.append(
      html("header", { class: "menu" }, this.#title, html("span", { class: "badge" }, "Drawn play")),
      html("div", { class: "middle" }, this.playback.courts, this.playback.transport),
      html("div", { class: "right" }, this.#summary),
    );
    listenForKeys(this, ({ key }) => key === " " && (this.playback.toggle(), true));
  }

  update() {
    const { drawing, answer, item_id } = this.host.data;
    write(this.#title, drawing.title);
    this.playback.paint();
    if (!this.#isNew(answer, item_id)) return;
    const parsed = JSON.parse(answer);
    this.#summary.replaceChildren(...summaryOf(parsed, "drawn"));
    this.playback.show(drawing, parsed.columns, "drawn");
  }
}

export default mounter(Watch);
