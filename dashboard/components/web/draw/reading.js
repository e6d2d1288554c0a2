/** What a gesture means: whom or which stroke it points at, and the drawing that it would make. */

import { clamp } from "../shared/dom.js";
import { appended, changed, handedOff, simplified, spliced, tenths } from "./edits.js";
import { distance, isOnFoot, nearestOn } from "./moves.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Move} from "./types.js" */
/** @import {Editor} from "./editor.js" */
/** @typedef {{player: number, spot: Point, isEnd: boolean}} Anchor A token, or the ring where his runs end. */

export const REACH_PIXELS = 24; // a finger's
const LINE_PIXELS = 13;
const SHORTEST_FEET = 2;
const INSIDE_FEET = 0.8; // of the lines, for a man's middle

export class Reading {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** Whether the tool in hand moves the ball. */
  get passes() {
    return this.editor.tool === "pass" || this.editor.tool === "hand_off";
  }

  /** The drawing with a stroke along `line`, as the tool and the ball make it.
   * @param {Anchor} from @param {Point[]} line */
  drawn(from, line) {
    const { editor } = this;
    const { drawing, step, tool, stage } = editor;
    const [{ player }, end] = [from, line[line.length - 1]];
    const target = this.anchorAt(editor.board.camera.pixels(end), this.passes ? 3 : 0.8, stage.holder);
    if (this.passes || (tool === "auto" && player === stage.holder && target)) {
      if (player !== stage.holder)
        editor.say(`${editor.name(stage.holder)} has the ball here, so the pass is his.`);
      else if (!target) editor.say("Let go on the teammate who gets the ball.");
      else editor.say("");
      return target ? this.passed(target.player) : null;
    }
    if (player === stage.holder && stage.inbounding) {
      editor.say(`${editor.name(player)} is inbounding: drag from him to a teammate to pass.`);
      return null;
    }
    editor.say("");
    if (line.every((spot) => distance(spot, from.spot) < SHORTEST_FEET)) return null;
    const path = simplified(line, editor.limits.points).slice(1);
    const stroke = { kind: tool === "screen" ? tool : /** @type {const} */ ("run"), player, path };
    const own = editor.moves.filter((move) => move.player === player && isOnFoot(move));
    if (own.length && !from.isEnd) return spliced(drawing, step, own[0].index, 1, stroke);
    // A cut drawn after the pass to him, or a dribble after his own pass, was meant to come before it.
    const ball = editor.moves.findLast((move) =>
      tool === "dribble"
        ? move.player === player && move.receiver >= 0
        : tool !== "auto" && move.receiver === player,
    );
    const isBefore =
      ball &&
      (player === stage.holder) !== (tool === "dribble") &&
      own.every(({ index }) => index < ball.index);
    return isBefore ? spliced(drawing, step, ball.index, 0, stroke) : appended(drawing, step, stroke);
  }

  /** @param {number} receiver */
  passed(receiver) {
    const { drawing, step, moves, stage, tool } = this.editor;
    return tool === "hand_off" && !stage.inbounding
      ? handedOff(drawing, step, moves, stage.spots, stage.holder, receiver)
      : appended(drawing, step, { kind: "pass", player: receiver });
  }

  /** With one point of a stroke moved or added. The end of a pass goes to another teammate.
   * @param {Move} move @param {number} point of its line @param {Point} to @param {boolean} isNew */
  bent(move, point, to, isNew = false) {
    const { drawing, board, limits } = this.editor;
    if (!isOnFoot(move)) {
      const target = this.anchorAt(board.camera.pixels(to), 3, move.player);
      return target ? changed(drawing, move, { player: target.player }) : drawing;
    }
    const replaced = isNew && move.line.length <= limits.points ? 0 : 1;
    return changed(drawing, move, { path: move.line.toSpliced(point, replaced, this.inside(to)).slice(1) });
  }

  /** @returns {Anchor[]} the ends after the tokens */
  get #anchors() {
    const { before, stage } = this.editor;
    const ends = stage.spots.map((spot, player) => ({ player, spot, isEnd: true }));
    return [
      ...before.spots.map((spot, player) => ({ player, spot, isEnd: false })),
      ...ends.filter(({ player, spot }) => distance(spot, before.spots[player]) > 0),
    ];
  }

  /** @param {number} player */
  lastAnchor(player) {
    return /** @type {Anchor} */ (this.#anchors.findLast((anchor) => anchor.player === player));
  }

  /** @param {Point} pointer @param {number} reaches @param {number} except a player */
  anchorAt(pointer, reaches = 1, except = -1) {
    const anchors = this.#anchors.filter(({ player }) => player !== except);
    const gaps = anchors.map(({ spot }) => this.pixelsFrom(spot, pointer));
    const least = Math.min(...gaps);
    return least < reaches * this.reach ? anchors[gaps.lastIndexOf(least)] : null;
  }

  /** @param {Move} move @param {Point} pointer @returns {number} the point of its line there, or 0 for none */
  handleAt({ line, kind }, pointer) {
    const gaps = line.map((spot, index) =>
      index && kind !== "shot" ? this.pixelsFrom(spot, pointer) : REACH_PIXELS,
    );
    return gaps.indexOf(Math.min(...gaps));
  }

  /** @param {Point} spot */
  strokeAt(spot) {
    const { moves, board } = this.editor;
    const gaps = moves.map(({ line }) => nearestOn(line, spot).gap * board.camera.scale);
    return moves[gaps.indexOf(Math.min(...gaps, LINE_PIXELS))];
  }

  get reach() {
    return Math.max(1.4 * this.editor.board.camera.radius, REACH_PIXELS);
  }

  /** @param {Point} spot @param {Point} pointer */
  pixelsFrom(spot, pointer) {
    return distance(this.editor.board.camera.pinned(spot), pointer);
  }

  /** Only the man with the ball may start out of bounds. @param {number} slot @param {Point} spot */
  start(slot, spot) {
    const { drawing, board } = this.editor;
    return slot === drawing.scene.handler ? tenths(board.camera.nearCourt(spot)) : this.inside(spot);
  }

  /** @param {Point} spot */
  inside([x, y]) {
    const { length, width } = this.editor.board.geometry;
    return tenths([clamp(x, INSIDE_FEET, length - INSIDE_FEET), clamp(y, INSIDE_FEET, width - INSIDE_FEET)]);
  }
}
