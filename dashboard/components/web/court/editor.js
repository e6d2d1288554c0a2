/** One scene being edited: its undo history, and the numbers that follow it. */

import { allMoved, same, spotsOf } from "./scene.js";
import { PATIENCE_MS } from "./socket.js";

/** @import {Numbers, Scene} from "../shared/types.js" */
/** @import {Answer, LiveScores} from "./socket.js" */
/** @typedef {Answer & {scene: Scene, motion: boolean, react: boolean | null}} Scored */

/**
 * @typedef {object} Owner The court that shows it.
 * @property {LiveScores} live
 * @property {boolean} motion
 * @property {boolean} react
 * @property {() => void} redraw
 * @property {() => void} report Tell Python.
 */

const STEP_FEET = 1.5; // a defender who reacts by less leaves no mark where he stood

export class Editor {
  /** @type {Numbers | null} */
  before = null;
  /** @type {Scored | null} */
  #scored = null;
  /** @type {Scene[]} */
  #history;
  #place = 0;
  #lateTimer = 0;

  /** @param {Owner} owner @param {Scene} original */
  constructor(owner, original) {
    this.owner = owner;
    this.original = original;
    this.scene = original;
    this.#history = [original];
  }

  get isEdited() {
    return !same(this.scene, this.original);
  }

  get canUndo() {
    return this.#place > 0;
  }

  get canRedo() {
    return this.#place < this.#history.length - 1;
  }

  /** Whether a drag or a run of key presses is under way. */
  get isBusy() {
    return this.scene !== this.#history[this.#place];
  }

  /** Whether the numbers shown are those of this very scene. */
  get isCurrent() {
    if (!this.isEdited) return this.before !== null;
    return this.#fits(this.#scored);
  }

  /** @param {Scored | null} scored */
  #fits(scored) {
    const { motion, react } = this.owner;
    return scored?.motion === motion && Boolean(scored.react) === react && same(scored.scene, this.scene);
  }

  /** Whether the defense that is shown is a simulated one. */
  get isSimulated() {
    const usable = this.isCurrent || !this.owner.live.isLate;
    return this.owner.react && this.isEdited && Boolean(this.#scored?.reacted) && usable;
  }

  /** The scene with the defense's latest answer, if there is one, and everyone moved since at his new spot. */
  get shown() {
    const [{ scene }, scored] = [this, this.#scored];
    if (!this.isSimulated || !scored?.reacted) return scene;
    const answered = spotsOf(scored.scene);
    const since = spotsOf(scene).map((spot, slot) => (same(spot, answered[slot]) ? null : spot));
    const ball = scored.scene.handler === scene.handler ? scored.reacted.ball : scene.ball;
    return allMoved({ ...scored.reacted, handler: scene.handler, ball }, since);
  }

  /** The slots of the defenders who were moved by hand, and so do not react. */
  get placed() {
    const was = spotsOf(this.original);
    return spotsOf(this.scene).flatMap((spot, slot) => (slot >= 5 && !same(spot, was[slot]) ? [slot] : []));
  }

  /** The parts of a picture that an editor decides. During a drag the numbers may be an instant old, never more.
   * @param {Scene} scene `shown`, or a step on the way to it */
  picture(scene) {
    const { isEdited } = this;
    const [players, byHand] = [spotsOf(scene), spotsOf(this.scene)];
    const marks = spotsOf(this.original).map((was, slot) => {
      const feet = Math.hypot(players[slot][0] - was[0], players[slot][1] - was[1]);
      return same(was, byHand[slot]) && feet < STEP_FEET ? players[slot] : was;
    });
    const { x, y } = scene.offense[scene.handler];
    const latest = this.#scored?.scene.handler === scene.handler ? this.#scored.numbers : null;
    const unedited = this.original.handler === scene.handler ? this.before : null;
    const usable = this.isCurrent || !this.owner.live.isLate;
    return {
      players,
      ball: scene.ball ? [scene.ball.x, scene.ball.y, scene.ball.z] : [x, y, 0],
      handler: scene.handler,
      numbers: isEdited ? (usable ? (latest ?? unedited) : null) : this.before,
      before: isEdited ? this.before : null,
      origins: isEdited ? marks : null,
    };
  }

  /** Show a scene without yet making it a step of the history. @param {Scene} scene */
  preview(scene) {
    this.scene = scene;
    if (!this.isEdited) this.#scored = null;
    else if (!this.isCurrent) {
      const { motion, react } = this.owner;
      this.owner.live.request({ scene, motion, original: react ? this.original : undefined }, (answer) => {
        if (!this.isCurrent) this.#scored = { scene, motion, react, ...answer };
        this.#redrawNowAndIfLate();
      });
    }
    this.#redrawNowAndIfLate();
  }

  #redrawNowAndIfLate() {
    this.owner.redraw();
    clearTimeout(this.#lateTimer);
    if (this.isEdited && !this.isCurrent) this.#lateTimer = setTimeout(() => this.owner.redraw(), PATIENCE_MS);
  }

  /** Make a scene the next step of the history. @param {Scene} scene */
  record(scene) {
    if (!same(scene, this.#history[this.#place])) this.#history.splice(++this.#place, Infinity, scene);
    this.#history[this.#place] = scene;
    this.preview(scene);
  }

  /** Record a scene, and tell Python. @param {Scene} scene */
  commit(scene = this.scene) {
    this.record(scene);
    this.owner.report();
  }

  /** @param {-1 | 1} steps undo or redo */
  travel(steps) {
    if (this.isBusy) this.record(this.scene);
    if (!this.#history[this.#place + steps]) return;
    this.#place += steps;
    this.commit(this.#history[this.#place]);
  }

  /** Take numbers that came with a rerun, if they are still wanted.
   * @param {Scored | null} scored */
  offer(scored) {
    if (this.#fits(scored)) this.#scored = scored;
  }
}
