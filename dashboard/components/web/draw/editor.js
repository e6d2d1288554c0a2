/** The board while it is drawn on: the step, the tool and the selection, and every edit's way to Python. */

import { moved, same } from "../court/scene.js";
import { svg } from "../shared/dom.js";
import { pruned, without } from "./edits.js";
import { History } from "./history.js";
import { layOut } from "./moves.js";
import { Pen } from "./pen.js";
import { SET_UP, Whiteboard } from "./whiteboard.js";

/** @import {Host, Point} from "../shared/types.js" */
/** @import {Drawing, Kind, Move} from "./types.js" */
/** @typedef {Exclude<Kind, "shot"> | "auto"} Tool With "auto", the ball and where a stroke ends say what it is. */

export class Editor {
  history = new History();
  step = 0;
  /** @type {Tool} */
  tool = "auto";
  /** Why the last gesture drew nothing, or something else. */
  message = "";
  /** For another play that was asked for: a stroke drawn meanwhile would land on it. */
  isWaiting = false;
  /** @type {number | null} */
  #player = null;
  /** @type {number | null} */
  #stroke = null;
  /** @type {Drawing | null} */
  #preview = null;
  #hasStarted = false;
  /** Python's next play is the last edit with the defense shifted, and no new entry of the history. */
  #awaitsAmendment = false;

  /** @param {Host} host @param {() => void} redraw @param {() => void} onEdit */
  constructor(host, redraw, onEdit) {
    this.host = host;
    this.redraw = redraw;
    this.onEdit = onEdit;
    this.board = new Whiteboard(host.data.geometry, redraw);
    this.pen = new Pen(this);
  }

  get drawing() {
    return this.history.current.drawing;
  }

  /** @returns {{steps: number, strokes: number, points: number}} */
  get limits() {
    return this.host.data.limits;
  }

  get layout() {
    return layOut(this.drawing, this.board.geometry);
  }

  /** Of this step. */
  get moves() {
    return this.layout.moves.filter(({ step }) => step === this.step);
  }

  /** As this step starts. */
  get before() {
    return this.layout.stages[Math.max(this.step, 0)];
  }

  /** As this step ends. */
  get stage() {
    return this.layout.stages[this.step + 1];
  }

  get selection() {
    return { player: this.#player, move: this.moves.find(({ index }) => index === this.#stroke) ?? null };
  }

  /** @param {number} slot @returns {string} */
  name(slot) {
    return this.host.data.people[slot].short;
  }

  /** Take Python's play, unless it has yet to hear of an edit. */
  update() {
    const { host, history } = this;
    const { drawing, sheet, is_blank } = host.data;
    this.board.paint();
    const isFirst = !this.#hasStarted;
    this.#hasStarted = true;
    if (isFirst && history.isAheadOf(drawing, is_blank)) this.#send({ do: "restore", ...history.current });
    if (!host.isHeard) return;
    const before = history.current?.drawing;
    const isAnother = history.current?.sheet !== sheet;
    history.take({ drawing, sheet }, this.#awaitsAmendment);
    this.isWaiting = this.#awaitsAmendment = false;
    if (isAnother && !same(before, drawing)) this.goTo(0);
    this.step = Math.min(this.step, this.drawing.steps.length - 1);
  }

  draw() {
    const { board, step } = this;
    const drawing = this.#preview ?? this.drawing;
    board.frame(this.drawing);
    board.showStep(drawing, this.host.data, step, { player: this.#player, stroke: this.#stroke });
    const move = layOut(drawing, board.geometry).moves.find(
      (each) => each.step === step && each.index === this.#stroke,
    );
    const handles = (move?.kind === "shot" ? [] : (move?.line.slice(1) ?? [])).map((spot) => {
      const [cx, cy] = board.camera.pixels(spot);
      const { card, accent } = board.palette;
      return svg("circle", {
        "data-handle": true,
        cx,
        cy,
        r: 6,
        fill: card,
        stroke: accent,
        "stroke-width": 2.5,
      });
    });
    board.layers.over.replaceChildren(...handles);
  }

  /** @param {{player?: number | null, move?: Move}} selection */
  select({ player = null, move }) {
    if (move) this.step = move.step;
    [this.#player, this.#stroke, this.#preview, this.message] = [player, move?.index ?? null, null, ""];
    this.redraw();
  }

  /** @param {number} step */
  goTo(step) {
    this.pen.lift();
    [this.step, this.tool] = [step, "auto"];
    this.select({});
  }

  /** @param {Tool} tool */
  pick(tool) {
    const player = this.step === SET_UP || tool === "pass" || tool === "hand_off" ? null : this.#player;
    this.goTo(Math.max(this.step, 0));
    this.tool = tool;
    this.select({ player });
  }

  /** @param {string} message */
  say(message) {
    this.message = message;
    this.redraw();
  }

  /** @param {Drawing | null} drawing as it would be if the gesture ended now */
  preview(drawing) {
    this.#preview = drawing;
    this.redraw();
  }

  /** A gesture's result. A tool is for one stroke. @param {Drawing} drawing */
  finish(drawing) {
    [this.tool, this.#player] = ["auto", null];
    this.commit(drawing);
  }

  /** An edit of the strokes or steps. @param {Drawing} edited @param {boolean} amends the last one */
  commit(edited, amends = false) {
    const drawing = pruned(edited, layOut(edited, this.board.geometry).moves);
    const { steps, strokes } = this.limits;
    this.preview(null);
    if (drawing.steps.length > steps) return this.say(`A play has at most ${steps} steps.`);
    if (drawing.steps.some((step) => step.length > strokes))
      return this.say(`A step has at most ${strokes} strokes: add a step.`);
    if (this.isWaiting || same(drawing, this.drawing)) return;
    this.history.record(drawing, amends);
    this.#send({ do: "strokes", steps: drawing.steps, shot: drawing.shot });
  }

  /** @param {Drawing} drawing @param {number} step to go to, or the nearest that it has */
  commitAt(drawing, step) {
    this.commit(drawing);
    const { message } = this;
    this.goTo(Math.min(step, this.drawing.steps.length - 1));
    this.say(message);
  }

  shoot() {
    if (this.layout.stages.at(-1)?.inbounding)
      return this.say("The ball must be passed in before anyone can shoot.");
    this.commitAt({ ...this.drawing, shot: true }, Infinity);
  }

  erase() {
    const { move } = this.selection;
    if (move) this.commitAt(without(this.drawing, move), this.step);
  }

  /** One of the ten starts elsewhere. @param {number} slot @param {Point} spot @param {boolean} amends */
  place(slot, spot, amends = false) {
    this.preview(null);
    this.history.record({ ...this.drawing, scene: moved(this.drawing.scene, slot, spot) }, amends);
    this.#send({ do: "place", slot, x: spot[0], y: spot[1] });
  }

  /** An edit that only Python can make. @param {object} report @param {boolean} opensAnother play */
  ask(report, opensAnother = false) {
    this.isWaiting ||= opensAnother;
    this.#send(report);
    this.#awaitsAmendment = false;
  }

  /** @param {-1 | 1} steps undo or redo */
  travel(steps) {
    if (this.isWaiting || !this.history.canTravel(steps)) return;
    const before = this.drawing;
    this.history.travel(steps);
    const { drawing } = this;
    // Show the step that has changed.
    const step = drawing.steps.findIndex((strokes, index) => !same(strokes, before.steps[index]));
    this.goTo(Math.min(step < 0 ? this.step : step, drawing.steps.length - 1));
    this.#send({ do: "restore", ...this.history.current });
  }

  /** @param {object} report */
  #send(report) {
    this.#awaitsAmendment = true;
    this.host.report(report);
    this.onEdit();
  }
}
