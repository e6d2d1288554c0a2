/** Finds each label a spot where it covers no player, and keeps it there for as long as it can. */

import { clamp } from "../shared/dom.js";
import { FONT } from "../shared/palette.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Camera} from "./camera.js" */
/** @typedef {{x: number, y: number, width: number, height: number, weight: number}} Box by its centre */

const PLAYER_WEIGHT = 1000; // covering any of a player costs more than covering all of a label
const PATIENCE = 6; // a label stays put until a spot this many places better is free

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} */
const widths = new Map();
document.fonts.addEventListener("loadingdone", () => widths.clear());

/** @param {string} text @param {number} fontSize @returns {number} pixels, the same for any digits */
export function textWidth(text, fontSize) {
  const shape = text.replace(/\d/g, "0");
  if (!widths.has(shape)) {
    ruler.font = `600 100px ${FONT}`;
    widths.set(shape, ruler.measureText(shape).width / 100);
  }
  return (widths.get(shape) ?? 0) * fontSize;
}

export class Placer {
  /** @type {Box[]} */
  #taken = [];
  /** @type {Map<string, number>} */
  #chosen = new Map();

  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
  }

  /** Begin a picture. @param {Point[]} players in pixels */
  start(players) {
    const size = 2 * this.camera.radius + 3;
    this.#taken = players.map(([x, y]) => ({ x, y, width: size, height: size, weight: PLAYER_WEIGHT }));
  }

  /** Keep labels off a square where they can go elsewhere. @param {Point} centre @param {number} size */
  avoid([x, y], size) {
    this.#taken.push({ x, y, width: size, height: size, weight: 1 });
  }

  /**
   * @param {string} name @param {number} width @param {number} height
   * @param {Point[]} spots centres, the best first
   * @param {boolean} optional leave it out rather than cover anything
   * @returns {Point | null}
   */
  place(name, width, height, spots, optional = false) {
    let best = { cost: Infinity, covered: 0, index: 0, x: 0, y: 0 };
    for (let index = 0; index < spots.length; index++) {
      const rank = index - (index === this.#chosen.get(name) ? PATIENCE : 0);
      if (rank >= best.cost) continue;
      const x = clamp(spots[index][0], width / 2 + 2, this.camera.width - width / 2 - 2);
      const y = clamp(spots[index][1], height / 2 + 2, this.camera.height - height / 2 - 2);
      const covered = this.#covered(x, y, width, height);
      if (rank + covered < best.cost) best = { cost: rank + covered, covered, index, x, y };
    }
    if (optional && best.covered > (width * height) / 8) return null;
    this.#chosen.set(name, best.index);
    this.#taken.push({ x: best.x, y: best.y, width, height, weight: 1 });
    return [best.x, best.y];
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  #covered(x, y, width, height) {
    let area = 0;
    for (const box of this.#taken) {
      const across = (width + box.width) / 2 - Math.abs(x - box.x);
      const down = (height + box.height) / 2 - Math.abs(y - box.y);
      if (across > 0 && down > 0) area += Math.min(across, width) * Math.min(down, height) * box.weight;
    }
    return area;
  }
}

/** Spots for a label around a point: below, above, beside, then the corners.
 * @param {Point} centre @param {number} gap @param {number} width @param {number} height @returns {Point[]} */
export function around([x, y], gap, width, height) {
  const [across, down] = [gap + width / 2, gap + height / 2];
  const ways = [
    [0, 1],
    [0, -1],
    [1, 0],
    [-1, 0],
    [0.7, 1],
    [-0.7, 1],
    [0.7, -1],
    [-0.7, -1],
  ];
  return ways.map(([right, below]) => [x + right * across, y + below * down]);
}
