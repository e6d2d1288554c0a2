/** An entry's drawings on a board: arrows and circles on the floor, and spotlights that follow players. */

import { shortOf } from "../court/lines.js";
import { arrow, set, svg } from "../shared/dom.js";

/** @import {Picture, Point} from "../shared/types.js" */
/** @import {Board} from "../court/board.js" */
/**
 * @typedef {{kind: "arrow", tail: Point, head: Point}
 *   | {kind: "circle", centre: Point, radius: number}
 *   | {kind: "spotlight", player_id: number}} Shape In feet.
 *
 * @typedef {object} Entry `Entry` in `analysis/film/entries.py`.
 * @property {number} first
 * @property {number} last
 * @property {number | null} pause
 * @property {Shape[]} shapes
 * @property {string} title
 * @property {string} detail
 * @property {string} note
 *
 * @typedef {object} Footage What drawings need of a `Clip`.
 * @property {number} last
 * @property {{seconds: number[], xy: Point[][]}} data
 * @property {(row: number) => {ids: number[]}} lineup
 * @property {(second: number) => number} rowAt
 */

const LINGER_SECONDS = 1; // after the pause, to see whether he goes where the arrow points
const SPOTLIGHT_RADII = 2.3;
// Neither is on the scale of worth, so a drawing is never taken for one of the model's lines.
const INK = { light: "#00875a", dark: "#3ee6a8" };
const GLOW = "#ffd21f";

/** @param {number[]} from @param {number[]} to */
export const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @param {Element} group @param {Element[]} children they take the place of its own only if they differ */
function fill(group, children) {
  const isSame =
    children.length === group.children.length &&
    children.every((child, at) => child.isEqualNode(group.children[at]));
  if (!isSame) group.replaceChildren(...children);
}

/** A scene, as footage of one frame. @param {Point[]} spots @param {number[]} ids @returns {Footage} */
export const stillFootage = (spots, ids) => ({
  last: 0,
  data: { seconds: [0], xy: [spots] },
  lineup: () => ({ ids }),
  rowAt: () => 0,
});

export class Telestration {
  #spotlights = svg("g", { "pointer-events": "none" });
  #strokes = svg("g", {
    "pointer-events": "none",
    fill: "none",
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  });

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    board.layers.under.prepend(this.#spotlights);
    board.layers.over.append(this.#strokes);
  }

  /**
   * After `board.draw`.
   * @param {Entry | null} entry
   * @param {Footage} clip
   * @param {number} place
   * @param {Picture} picture
   */
  draw(entry, clip, place, picture) {
    if (!entry?.shapes.length && !this.#spotlights.firstChild && !this.#strokes.firstChild) return;
    const { camera, palette } = this.board;
    const [row, pause, shapes] = [Math.floor(place), entry?.pause ?? null, entry?.shapes ?? []];
    const since = pause === null ? 0 : clip.data.seconds[row] - clip.data.seconds[pause];
    const ink = palette.dark ? INK.dark : INK.light;
    const width = camera.radius * 0.3;
    const [lights, strokes] = /** @type {SVGElement[][]} */ ([[], []]);
    for (const shape of shapes) {
      if (shape.kind === "spotlight") {
        const spot = picture.players[clip.lineup(row).ids.indexOf(shape.player_id)];
        if (!spot) continue;
        const [cx, cy] = camera.pinned(spot);
        const look = {
          fill: GLOW,
          "fill-opacity": palette.dark ? 0.3 : 0.45,
          stroke: GLOW,
          "stroke-width": 2,
        };
        lights.push(
          svg("circle", { "data-shape": shape.kind, cx, cy, r: SPOTLIGHT_RADII * camera.radius, ...look }),
        );
      } else if (since >= 0 && since <= LINGER_SECONDS) {
        const players = clip.data.xy[pause ?? row];
        strokes.push(
          set(this.#outline(shape, players), { stroke: palette.floor, "stroke-width": width + 3 }),
          set(this.#outline(shape, players), {
            "data-shape": shape.kind,
            stroke: ink,
            "stroke-width": width,
          }),
        );
      }
    }
    fill(this.#spotlights, lights);
    fill(this.#strokes, strokes);
  }

  /** @param {Exclude<Shape, {kind: "spotlight"}>} shape @param {Point[]} players where they stood */
  #outline(shape, players) {
    const { camera } = this.board;
    if (shape.kind === "arrow") {
      const [tail, head] = [camera.pixels(shape.tail), camera.pixels(shape.head)];
      // One that starts on a player starts at his edge, to leave his number readable.
      const isOnPlayer = players.some((spot) => distance(camera.pixels(spot), tail) < camera.radius);
      const from =
        isOnPlayer && distance(tail, head) > 2 * camera.radius ? shortOf(head, tail, camera.radius) : tail;
      return svg("path", { d: arrow(from, head, camera.radius) });
    }
    const [cx, cy] = camera.pixels(shape.centre);
    return svg("circle", { cx, cy, r: shape.radius * camera.scale });
  }
}
