/** Feet to pixels. */

import { clamp, pair } from "../shared/dom.js";

/** @import {Geometry, Point} from "../shared/types.js" */

export const MARGIN_FEET = 2.6; // room for an inbounder
const LEAST_DEPTH_FEET = 37; // holds a half-court offense
const BEHIND_BALL_FEET = 7;

export class Camera {
  width = 1;
  height = 1;
  /** Pixels in a foot, and the sizes that follow from it but must stay legible. */
  scale = 1;
  radius = 1;
  fontSize = 1;
  upright = true;
  /** Where the court's origin is, in pixels. */
  left = 0;
  top = 0;

  /** @param {Geometry} geometry */
  constructor(geometry) {
    this.geometry = geometry;
  }

  /** The whole floor, with the attacked rim on the left. */
  showAll() {
    const { length, width } = this.geometry;
    this.upright = false;
    this.#zoom(Math.min(this.width / (length + 2 * MARGIN_FEET), this.height / (width + 2 * MARGIN_FEET)));
    this.left = (this.width - length * this.scale) / 2;
    this.top = (this.height - width * this.scale) / 2;
  }

  /**
   * The attacked half as on a coach's board, rim at the top. It pulls back as far as the half-court line to
   * keep the last player in view, and beyond that follows the ball.
   * @param {number} lastPlayer @param {number} ball their distances from the baseline
   */
  showHalf(lastPlayer, ball) {
    const { length, width } = this.geometry;
    /** @param {number} depth */
    const fitting = (depth) =>
      Math.min(this.width / (width + 2 * MARGIN_FEET), this.height / (depth + MARGIN_FEET));
    const wanted = Math.max(lastPlayer + MARGIN_FEET, ball + BEHIND_BALL_FEET);
    this.upright = true;
    this.#zoom(fitting(clamp(wanted, LEAST_DEPTH_FEET, length / 2 + MARGIN_FEET)), fitting(length / 2));
    const inView = this.height / this.scale - MARGIN_FEET;
    const start = Math.max(Math.min(ball + BEHIND_BALL_FEET, length + MARGIN_FEET) - inView, 0);
    this.left = (this.width + width * this.scale) / 2;
    this.top = (MARGIN_FEET - start) * this.scale;
  }

  /** @param {number} scale @param {number} steadyScale for tokens and text, which keep their size in a zoom */
  #zoom(scale, steadyScale = scale) {
    this.scale = scale;
    this.radius = clamp(1.45 * steadyScale, 9.5, 23);
    this.fontSize = clamp(1.3 * steadyScale, 11, 18);
  }

  /** The SVG transform that draws in feet. */
  get transform() {
    return `translate(${pair([this.left, this.top])}) scale(${this.scale.toFixed(3)}) rotate(${this.upright ? 90 : 0})`;
  }

  /** @param {number[]} direction on the court @returns {Point} on the screen: turned, never mirrored */
  toScreen([x, y]) {
    return this.upright ? [-y, x] : [x, y];
  }

  /** @param {Point} direction on the screen @returns {Point} on the court */
  toCourt([right, down]) {
    return this.upright ? [down, -right] : [right, down];
  }

  /** @param {number[]} feet @returns {Point} */
  pixels(feet) {
    const [right, down] = this.toScreen(feet);
    return [this.left + right * this.scale, this.top + down * this.scale];
  }

  /** As `pixels`, but a player who is out of view waits at its edge. @param {number[]} feet */
  pinned(feet) {
    return this.#inView(this.pixels(feet));
  }

  /** @param {number[]} feet */
  isOutOfView(feet) {
    const pinned = this.pinned(feet);
    return this.pixels(feet).some((pixel, axis) => Math.abs(pixel - pinned[axis]) > this.radius);
  }

  /** @param {Point} pixels @returns {Point} the spot under them, kept in view and near the court */
  feet(pixels) {
    const [x, y] = this.#inView(pixels);
    return this.nearCourt(this.toCourt([(x - this.left) / this.scale, (y - this.top) / this.scale]));
  }

  /** @param {Point} spot @returns {Point} */
  nearCourt([x, y]) {
    const { length, width } = this.geometry;
    return [clamp(x, -MARGIN_FEET, length + MARGIN_FEET), clamp(y, -MARGIN_FEET, width + MARGIN_FEET)];
  }

  /** @param {Point} pixels @returns {Point} */
  #inView([x, y]) {
    return [
      clamp(x, this.radius, this.width - this.radius),
      clamp(y, this.radius, this.height - this.radius),
    ];
  }
}
