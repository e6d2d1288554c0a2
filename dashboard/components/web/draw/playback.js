/** Simulated runs of a drawing, on one court or on several side by side, all on one clock. */

import { ICONS, button, icon } from "../shared/controls.js";
import { html, set, write } from "../shared/dom.js";
import { outcomeOf, shownOf } from "./answer.js";
import { Whiteboard } from "./whiteboard.js";

/** @import {Host} from "../shared/types.js" */
/** @import {Column, Drawing, Run} from "./types.js" */

export class Playback {
  courts = html("div", { class: "courts" });
  #toggle = button("Pause", () => this.toggle(), {
    icon: ICONS.pause,
    kind: "play",
    hint: "Play or pause (Space)",
  });
  #slider = html("input", { type: "range", min: 0, step: 0.04, "aria-label": "Seconds into the play" });
  #clock = html("span", { class: "clock" });
  transport = html("footer", { class: "transport" }, this.#toggle, this.#slider, this.#clock);
  /** @type {Whiteboard[]} */
  #boards = [];
  /** @type {Run[]} */
  #runs = [];
  /** @type {Drawing | null} */
  #drawing = null;
  #seconds = 0;
  /** When the last frame was drawn, while it plays. @type {number | null} */
  #drawnAt = null;
  #frameRequest = 0;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.#slider.addEventListener("input", () => {
      [this.#seconds, this.#drawnAt] = [this.#slider.valueAsNumber, null];
      this.redraw();
    });
  }

  get #length() {
    return Math.max(...this.#runs.map(({ seconds }) => seconds[seconds.length - 1]));
  }

  /** Play from the start.
   * @param {Drawing} drawing @param {Column[]} columns @param {"drawn" | "read"} ending */
  show(drawing, columns, ending) {
    const outcomes = columns.map((column) => shownOf(column, ending));
    [this.#drawing, this.#runs] = [drawing, outcomes.map(({ run }) => run)];
    const sections = columns.map((column, index) => {
      const board = (this.#boards[index] ??= new Whiteboard(this.host.data.geometry, () => this.redraw()));
      board.editable = false;
      const badge = html("span", { class: "badge" }, "Simulated");
      board.element.replaceChildren(board.image, badge);
      if (columns.length === 1) return html("section", {}, board.element);
      const heading = html(
        "header",
        {},
        html("b", { class: "title" }, column.title),
        html("small", { class: "name" }, column.meaning),
      );
      return html(
        "section",
        { role: "group", "aria-label": column.title },
        heading,
        board.element,
        outcomeOf(column, ending),
      );
    });
    this.courts.replaceChildren(...sections);
    this.paint();
    this.restart();
  }

  /** Take the page's theme. */
  paint() {
    for (const board of this.#boards.slice(0, this.#runs.length)) board.paint();
    this.redraw();
  }

  restart() {
    [this.#seconds, this.#drawnAt] = [0, performance.now()];
    this.redraw();
  }

  stop() {
    this.#drawnAt = null;
  }

  toggle() {
    if (this.#seconds >= this.#length) this.restart();
    else this.#drawnAt = this.#drawnAt === null ? performance.now() : null;
    this.redraw();
  }

  redraw() {
    this.#frameRequest ||= requestAnimationFrame((now) => {
      this.#frameRequest = 0;
      if (!this.host.signal.aborted) this.#draw(now);
    });
  }

  /** @param {number} now */
  #draw(now) {
    const drawing = this.#drawing;
    if (!drawing) return;
    if (this.#drawnAt !== null) {
      // A tab that was hidden goes on from where it was.
      this.#seconds = Math.min(
        this.#seconds + Math.min(Math.max(now - this.#drawnAt, 0), 500) / 1000,
        this.#length,
      );
      this.#drawnAt = this.#seconds < this.#length ? now : null;
      if (this.#drawnAt !== null) this.redraw();
    }
    this.#runs.forEach((run, index) => {
      const board = this.#boards[index];
      board.frame(drawing);
      board.showRun(drawing, this.host.data, run, this.#seconds);
    });
    const name = this.#drawnAt === null ? "Play the run" : "Pause";
    if (this.#toggle.ariaLabel !== name) {
      set(this.#toggle, { "aria-label": name }).replaceChildren(
        icon(name === "Pause" ? ICONS.pause : ICONS.play),
      );
    }
    set(this.#slider, { max: this.#length }).valueAsNumber = this.#seconds;
    write(this.#clock, `${this.#seconds.toFixed(1)} s`);
  }
}
