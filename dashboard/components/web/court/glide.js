/** With React on, players run to their new spots instead of appearing there. */

import { clamp, set, svg } from "../shared/dom.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Board} from "./board.js" */

const SPRINT_SPEED = 22; // ft/s
const EASE_SECONDS = 0.06; // in which they close two thirds of a small gap
const FRAME_SECONDS = 1 / 60;
const LONGEST_FRAME_SECONDS = 0.25; // a hidden tab gets no frames
const ARRIVED_FEET = 0.02;
const withoutMotion = matchMedia("(prefers-reduced-motion)");

export class Glide {
  isMoving = false;
  /** A ring where the selected attacker is running to. */
  goal = svg("circle", { fill: "none", "stroke-width": 2, "data-screen-only": true, display: "none" });
  /** @type {Point[]} */
  #spots = [];
  /** What is being edited. Nobody runs from one frame or scene to another. @type {object | null} */
  #subject = null;
  #drawnAt = 0;

  /** @param {Point[]} spots @param {object | null} subject */
  start(spots, subject) {
    [this.#spots, this.#subject, this.isMoving] = [spots, subject, false];
  }

  stop() {
    this.start([], null);
  }

  /** @param {object} subject @returns {Point[]} where the ten have got to; none once they have arrived */
  spotsOn(subject) {
    return this.isMoving && subject === this.#subject ? this.#spots : [];
  }

  /**
   * Go on toward `goals`. All arrive together, and the one with furthest to go sprints at most.
   * @param {Point[]} goals @param {number} now
   * @param {number[]} placed the slots of those who are put down by hand, and so do not run
   * @param {object} subject
   */
  toward(goals, now, placed, subject) {
    if (subject !== this.#subject || withoutMotion.matches) return this.start(goals, subject);
    const spots = this.#spots.map((spot, slot) => (placed.includes(slot) ? goals[slot] : spot));
    const gaps = spots.map(([x, y], slot) => [goals[slot][0] - x, goals[slot][1] - y]);
    const furthest = Math.max(...gaps.map((gap) => Math.hypot(...gap)));
    if (furthest < ARRIVED_FEET) return this.start(goals, subject);
    const seconds = this.isMoving ? clamp((now - this.#drawnAt) / 1000, 0, LONGEST_FRAME_SECONDS) : FRAME_SECONDS;
    const share = Math.min(1 - Math.exp(-seconds / EASE_SECONDS), (SPRINT_SPEED * seconds) / furthest);
    this.#spots = spots.map(([x, y], slot) => [x + gaps[slot][0] * share, y + gaps[slot][1] * share]);
    [this.#drawnAt, this.isMoving] = [now, true];
  }

  /** @param {Board} board @param {Point | null} spot */
  drawGoal({ camera, palette }, spot) {
    if (!spot || !this.isMoving) return void set(this.goal, { display: "none" });
    const [cx, cy] = camera.pinned(spot);
    set(this.goal, { display: null, cx, cy, r: camera.radius, stroke: palette.accent });
  }
}
