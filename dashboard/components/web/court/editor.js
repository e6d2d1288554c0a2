/** One scene being edited: its undo history, and the numbers that follow it. */

import { same, spotsOf } from "./scene.js";
import { PATIENCE_MS } from "./socket.js";

/** @import {Numbers, Scene} from "../shared/types.js" */
/** @import {LiveScores} from "./socket.js" */

/**
 * @typedef {object} Owner The court that shows it.
 * @property {LiveScores} live
 * @property {boolean} motion
 * @property {() => void} redraw
 * @property {() => void} report Tell Python.
 */

export class Editor {
  /** @type {Numbers | null} */
  before = null;
  /** @type {{scene: Scene, motion: boolean, numbers: Numbers} | null} */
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
    return this.#scored?.motion === this.owner.motion && same(this.#scored.scene, this.scene);
  }

  /** The parts of a picture that an editor decides. During a drag the numbers may be an instant old, never more. */
  picture() {
    const { scene, isEdited } = this;
    const { x, y } = scene.offense[scene.handler];
    const latest = this.#scored?.scene.handler === scene.handler ? this.#scored.numbers : null;
    const unedited = this.original.handler === scene.handler ? this.before : null;
    const usable = this.isCurrent || !this.owner.live.isLate;
    return {
      players: spotsOf(scene),
      ball: scene.ball ? [scene.ball.x, scene.ball.y, scene.ball.z] : [x, y, 0],
      handler: scene.handler,
      numbers: isEdited ? (usable ? (latest ?? unedited) : null) : this.before,
      before: isEdited ? this.before : null,
      ghosts: isEdited ? spotsOf(this.original) : null,
    };
  }

  /** Show a scene without yet making it a step of the history. @param {Scene} scene */
  preview(scene) {
    this.scene = scene;
    if (!this.isEdited) this.#scored = null;
    else if (!this.isCurrent) {
      const { motion } = this.owner;
      this.owner.live.request(scene, motion, (numbers) => {
        if (!this.isCurrent) this.#scored = { scene, motion, numbers };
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
   * @param {{scene: Scene, motion: boolean, numbers: Numbers} | null} scored */
  offer(scored) {
    if (scored?.motion === this.owner.motion && same(scored.scene, this.scene)) this.#scored = scored;
  }
}
