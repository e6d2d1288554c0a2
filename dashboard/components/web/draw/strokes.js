/** A drawing's strokes on any board. */

import { changeDetector, set, svg } from "../shared/dom.js";
import { isOnFoot, layOut } from "./moves.js";
import { markOf } from "./notation.js";

/** @import {Board} from "../court/board.js" */
/** @import {Point} from "../shared/types.js" */
/** @import {Answer, Cast, Drawing, Move, Run} from "./types.js" */
/**
 * @typedef {Cast & {drawing: Drawing, geometry: Parameters<typeof layOut>[1], answer: Answer,
 *   ending: "drawn" | "read"}} DrawnRun From `dashboard/draw/watch.py`. Its answer is of one defense.
 */

export const END_SIZE = 0.62; // of a token: the ring where a man's run ends
export const DRAWN_RUN_KEY =
  "The lines and the curve are for a handler who leaves the script at that instant, " +
  "and chooses as players usually do.";

/**
 * @param {Board} board @param {Pick<Move, "kind" | "line">} move
 * @param {Point[]} tokens the spots that hold one @param {boolean} isSelected
 */
export function strokeOf({ camera, palette }, { kind, line }, tokens, isSelected = false) {
  /** @param {Point} spot */
  const clear = (spot) => camera.radius * (tokens.includes(spot) ? 1 : END_SIZE) + 2;
  const last = line[line.length - 1];
  const colour = isSelected || kind === "shot" ? palette.accent : palette.ink;
  const ends = /** @type {[number, number]} */ ([clear(line[0]), clear(last)]);
  const pixels = line.map((spot) => camera.pixels(spot));
  return set(markOf(kind, pixels, colour, camera.radius, ends), { "data-stroke": kind });
}

/** Under a run: the routes of the step that it has reached, faintly, and then its shot. */
export class RunStrokes {
  element = svg("g", { "data-testid": "strokes" });
  #isNewStep = changeDetector();

  /** @param {Board} board @param {DrawnRun["geometry"]} geometry */
  constructor(board, geometry) {
    this.board = board;
    this.geometry = geometry;
    board.layers.under.append(this.element);
  }

  /** Something else has been put in `element`. */
  forget() {
    this.#isNewStep(null);
  }

  /** @param {Drawing} drawing @param {Run} run @param {number} seconds */
  draw(drawing, run, seconds) {
    const { board, geometry } = this;
    const step = run.step[run.seconds.findLastIndex((at) => at <= seconds)];
    const shot = run.shot && seconds >= run.shot.seconds ? run.shot : null;
    if (!this.#isNewStep(drawing, step, shot, board.camera.transform, board.palette)) return;
    const routes = layOut(drawing, geometry).moves.filter(
      (move) => !shot && move.step === step && isOnFoot(move),
    );
    this.element.replaceChildren(
      ...routes.map((move) => set(strokeOf(board, move, []), { opacity: 0.3 })),
      ...(shot ? [strokeOf(board, { kind: "shot", line: [shot.spot, geometry.rim] }, [shot.spot])] : []),
    );
  }
}
