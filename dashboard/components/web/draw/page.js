/** Draw: a board to draw a play on, and the runs that Python sends when it is played. */

import { listenForKeys } from "../court/keys.js";
import { ICONS, button, segments } from "../shared/controls.js";
import { changeDetector, html, set, write } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { drawnVideoButton } from "../video/buttons.js";
import { cautionsOf, howToDraw, realPlaysOf, summaryOf } from "./answer.js";
import { Dialog } from "./dialogs.js";
import { Editor } from "./editor.js";
import { Menu } from "./menu.js";
import { Playback } from "./playback.js";
import { StepList } from "./steps.js";
import { Toolbox } from "./toolbox.js";

/** @import {Host} from "../shared/types.js" */
/** @import {Answer} from "./types.js" */
/** @typedef {"draw" | "play" | "compare"} View */

const RUNNING = {
  draw: "",
  play: "Running it against the defense…",
  compare: "Running it against drop, switch and trap…",
};

class Page {
  root = html("div", { class: "court draw", "data-testid": "draw" });
  /** @type {View} */
  #view = "draw";
  /** Null until the viewer chooses. @type {"drawn" | "read" | null} */
  #ending = null;
  /** For the view and the drawing as they are now. @type {Answer | null} */
  #answer = null;
  #summary = html("div", { class: "summary", "aria-live": "polite" });
  #real = html("div", { class: "real", "data-testid": "real-plays" });
  #verdict = html("p", { class: "verdict", "data-testid": "verdict" });
  #footnotes = html("div", { class: "footnotes" });
  #endings = segments(
    "Ending",
    [
      ["drawn", "As drawn", "He ends it as you drew it, whatever the defense does"],
      ["read", "Best read", "Everyone runs as drawn, and the handler finds the best shot off the screen"],
    ],
    (/** @type {"drawn" | "read"} */ ending) => {
      this.#ending = ending;
      this.#redraw();
    },
  );
  #frameRequest = 0;
  #isNewAnswer = changeDetector();
  #isNewRun = changeDetector();
  #isNewSummary = changeDetector();
  #isNewReal = changeDetector();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    const toBoard = () => this.#show("draw");
    const onEdit = () => {
      this.#view = "draw"; // Python does the same on every edit
      this.#redraw();
    };
    this.editor = new Editor(host, () => this.#redraw(), onEdit);
    this.toolbox = new Toolbox(this.editor, toBoard);
    this.steps = new StepList(this.editor, toBoard);
    this.dialog = new Dialog(this.editor);
    this.menu = new Menu(this.editor, this.dialog);
    this.playback = new Playback(host);
    this.playback.transport.append(
      this.#endings.element,
      drawnVideoButton(host, () => ({
        drawing: this.editor.drawing,
        compare: this.#view === "compare",
        ending: this.#shownEnding,
      })),
      button("Back to drawing", toBoard, { kind: "outlined" }),
    );
    this.playback.courts.addEventListener("click", () => this.#view === "play" && toBoard());
    const play = button("Play", () => this.#show("play"), {
      icon: ICONS.play,
      text: "Play",
      kind: "primary",
      hint: "Run it against a defense that reacts (Space)",
    });
    const compare = button("Compare coverages", () => this.#show("compare"), {
      kind: "outlined",
      hint: "Drop, switch and trap, side by side",
    });
    this.root.append(
      this.menu.element,
      html("div", { class: "left" }, this.toolbox.element, this.steps.element),
      html("div", { class: "middle" }, this.editor.board.element, this.toolbox.prompt),
      html(
        "div",
        { class: "middle runs" },
        this.#verdict,
        this.playback.courts,
        this.playback.transport,
        this.#footnotes,
      ),
      html(
        "div",
        { class: "right" },
        html("div", { class: "group go" }, play, compare),
        this.#summary,
        this.#real,
      ),
      this.dialog.element,
    );
    listenForKeys(this, (event) => this.#key(event));
  }

  update() {
    const { host } = this;
    this.editor.update();
    if (host.isHeard) this.#view = host.data.view;
    this.dialog.update();
    this.playback.paint();
    this.#redraw();
  }

  /** @param {View} view */
  #show(view) {
    if (view === this.#view) return this.#answer ? this.playback.restart() : undefined;
    if (view !== "draw") this.editor.goTo(this.editor.step);
    [this.#view, this.#ending] = [view, null];
    this.host.report({ do: "view", view });
    this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey) return false;
    if (event.ctrlKey || event.metaKey) return this.toolbox.key(event);
    if (this.#view === "draw" && this.editor.pen.key(event)) return true;
    if (event.key === " " && this.#answer) this.playback.toggle();
    else if (event.key === " ") this.#show("play");
    else if (event.key === "?") this.dialog.showKeys();
    else if (event.key === "Escape" && this.#view !== "draw") this.#show("draw");
    else return this.toolbox.key(event) || this.steps.key(event);
    return true;
  }

  /** Until the viewer chooses, coverages are compared by their best reads. */
  get #shownEnding() {
    return this.#ending ?? ((this.#answer?.columns.length ?? 0) > 1 ? "read" : "drawn");
  }

  #redraw() {
    this.#frameRequest ||= requestAnimationFrame(() => {
      this.#frameRequest = 0;
      if (!this.host.signal.aborted && this.editor.history.current) this.#draw();
    });
  }

  #draw() {
    const { data, isHeard } = this.host;
    const text = isHeard && this.#view === data.view ? data.answer : null;
    if (this.#isNewAnswer(text)) this.#answer = text ? JSON.parse(text) : null;
    const answer = this.#view === "draw" ? null : this.#answer;
    const isWide = (answer?.columns.length ?? 0) > 1;
    const ending = this.#shownEnding;
    set(this.root, {
      "data-view": answer ? (isWide ? "compare" : "play") : "draw",
      "data-heard": isHeard,
      "aria-busy": this.editor.isWaiting && "true",
    });
    this.menu.draw();
    this.toolbox.draw();
    this.steps.draw();
    this.#drawPanel(ending);
    if (!answer) this.editor.draw();
    if (!this.#isNewRun(answer, ending)) return;
    if (!answer) return this.playback.stop();
    this.#endings.show(ending);
    set(this.#endings.element, { hidden: answer.columns.every(({ is_read_better }) => !is_read_better) });
    write(this.#verdict, answer.verdicts[ending]);
    this.#footnotes.replaceChildren(
      ...cautionsOf(answer.cautions),
      html("p", { class: "note" }, answer.basis),
    );
    this.playback.show(this.editor.drawing, answer.columns, ending);
  }

  /** @param {"drawn" | "read"} ending */
  #drawPanel(ending) {
    const { data, isHeard } = this.host;
    const answer = this.#answer;
    const real = answer && data.real_plays;
    if (this.#isNewReal(real)) {
      this.#real.replaceChildren(
        ...(real ? realPlaysOf(JSON.parse(real), (index) => this.host.report({ do: "watch", index })) : []),
      );
    }
    const isRunning = this.#view !== "draw" && !answer && !(isHeard && data.problem);
    if (
      !this.#isNewSummary(answer, ending, isRunning, this.#view, data.problem, `${data.notes}`, data.status)
    )
      return;
    const problem = data.problem
      ? [html("p", { class: "caution problem", role: "alert" }, data.problem)]
      : [];
    const status = html(
      "p",
      { class: isRunning && "running" },
      isRunning ? RUNNING[this.#view] : data.status,
    );
    const shown = answer?.columns.length === 1 ? summaryOf(answer, ending) : [status];
    const notes = data.notes.filter((/** @type {string} */ note) => note !== data.problem);
    this.#summary.replaceChildren(
      ...problem,
      ...shown,
      ...cautionsOf(notes),
      ...(answer ? [] : [howToDraw()]),
    );
  }
}

export default mounter(Page);
