/** A drawn play as a playlist shows it: its typical run over its strokes, and what it gives. */

import { SimulatedReplay } from "../runs/simulated.js";
import { html } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { summaryOf } from "./answer.js";
import { DRAWN_RUN_KEY, RunStrokes } from "./strokes.js";

/** @import {Host} from "../shared/types.js" */

class Watch extends SimulatedReplay {
  #summary = html("div", { class: "summary" });
  #strokes = new RunStrokes(this.board, this.host.data.geometry);

  /** @param {Host} host */
  constructor(host) {
    super(host);
    this.root.querySelector("header > .group")?.replaceWith(html("span", { class: "badge" }, "Simulated"));
    this.root.querySelector("aside")?.replaceChildren(this.#summary);
    this.root.classList.add("watch");
    this.root.dataset.testid = "drawn-play";
  }

  /** @returns {import("./strokes.js").DrawnRun} */
  get drawn() {
    return this.host.data;
  }

  update() {
    super.update();
    this.#summary.replaceChildren(
      ...summaryOf(this.drawn.answer, "drawn"),
      html("p", { class: "note" }, DRAWN_RUN_KEY),
    );
  }

  /** @param {number} now */
  draw(now) {
    super.draw(now);
    this.#strokes.draw(this.drawn.drawing, this.drawn.answer.columns[0].drawn.run, this.second);
  }

  /** @param {string} command */
  ask(command) {
    if (command === "ended") this.host.report({ cue: this.data.cue.id });
  }

  /** @returns {import("../video/takes.js").Part} */
  videoPart() {
    return {
      ...this.drawn,
      kind: "drawn",
      clip: this.clip.data,
      scores: this.scores,
      entry: this.film.entry.current,
    };
  }

  caption() {
    const parts = [`Drawn play, simulated, at ${this.second.toFixed(1)} s`, ...this.figures(), "Q-Ball"];
    return [this.drawn.drawing.title, parts.filter(Boolean).join(" · ")];
  }

  fileName() {
    return `q-ball-${this.drawn.drawing.title}`;
  }
}

export default mounter(Watch);
