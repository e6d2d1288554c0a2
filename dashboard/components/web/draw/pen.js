/** What a stroke means, and drawing one with a mouse, a finger or the keyboard. */

import { ARROWS, follow } from "../court/input.js";
import { moved, spotsOf } from "../court/scene.js";
import { clamp } from "../shared/dom.js";
import { appended, changed, handedOff, simplified, spliced, tenths } from "./edits.js";
import { distance, isOnFoot, nearestOn } from "./moves.js";
import { SET_UP } from "./whiteboard.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Drawing, Move} from "./types.js" */
/** @import {Editor} from "./editor.js" */
/** @typedef {{player: number, spot: Point, isEnd: boolean}} Anchor A token, or the end of his last run in the step. */

const REACH_PIXELS = 24; // a finger's
const LINE_PIXELS = 13;
const SHORTEST_FEET = 2;
const INSIDE_FEET = 0.8; // of the lines, for a man's middle
const KEY_FEET = 2;
const FINE_KEY_FEET = 0.5;

export class Pen {
  /** The stroke that the arrow keys are drawing. @type {{from: Anchor, line: Point[]} | null} */
  #keyed = null;
  #isDown = false;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const { image, tokens } = editor.board;
    image.addEventListener("pointerdown", (event) => this.#press(event));
    // Or a quick stroke counts as a fling, and the browser spends the next tap on stopping it.
    editor.board.element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    tokens.ten.forEach(({ group }, slot) => {
      group.addEventListener("focus", () => group.matches(":focus-visible") && this.#arm(slot));
    });
  }

  get isBusy() {
    return this.#isDown || this.#keyed !== null;
  }

  lift() {
    this.#keyed = null;
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether it was one of the pen's */
  key(event) {
    const { editor } = this;
    const { player, move } = editor.selection;
    const onCourt = !(/** @type {Element} */ (event.composedPath()[0]).matches("button, a"));
    if (event.key in ARROWS) {
      const feet = event.shiftKey ? FINE_KEY_FEET : KEY_FEET;
      const [dx, dy] = editor.board.camera.toCourt(ARROWS[event.key]);
      /** @param {Point} spot @returns {Point} */
      const nudged = ([x, y]) => [x + dx * feet, y + dy * feet];
      if (move && isOnFoot(move)) {
        editor.commit(this.#bent(move, move.line.length - 1, nudged(move.line[move.line.length - 1])), event.repeat);
      } else if (player === null) return false;
      else if (editor.step === SET_UP) {
        editor.place(player, this.#start(player, nudged(spotsOf(editor.drawing.scene)[player])), event.repeat);
      } else {
        const from = this.#lastAnchor(player);
        const { line } = (this.#keyed ??= { from, line: [from.spot, from.spot] });
        line[line.length - 1] = this.#inside(nudged(line[line.length - 1]));
        editor.preview(this.#drawn(from, line));
      }
    } else if (event.key === " " && this.#keyed) this.#keyed.line.push(this.#keyed.line[this.#keyed.line.length - 1]);
    else if (event.key === "Enter" && this.#keyed) this.#finish(this.#drawn(this.#keyed.from, this.#keyed.line));
    else if (event.key === "Enter" && onCourt && player !== null && this.#passes) this.#tap(this.#lastAnchor(player));
    else if (/^[1-5]$/.test(event.key)) {
      const slot = Number(event.key) - 1;
      if (this.#passes) this.#tap(this.#lastAnchor(slot));
      else this.#arm(slot);
    } else return false;
    return true;
  }

  get #passes() {
    return this.editor.tool === "pass" || this.editor.tool === "hand_off";
  }

  /** @param {number} player */
  #arm(player) {
    this.lift();
    this.editor.select({ player });
    this.editor.board.tokens.ten[player].group.focus(); // or Space would press whichever button had the focus
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const { editor } = this;
    if (press.button !== 0 || !press.isPrimary || editor.isWaiting) return;
    const pointer = editor.board.pointer(press);
    if (editor.step === SET_UP) return this.#pressInSetUp(press, pointer);
    const { move: selected, player } = editor.selection;
    const handle = selected && this.#handleAt(selected, pointer);
    const anchor = this.#anchorAt(pointer);
    const spot = editor.board.camera.feet(pointer);
    const touched = this.#strokeAt(spot);
    const onRim = this.#pixelsFrom(editor.board.geometry.rim, pointer) < REACH_PIXELS;
    if (selected && handle) this.#drag(press, (to) => this.#bent(selected, handle, to));
    else if (anchor) {
      const line = [anchor.spot];
      this.#drag(press, (to) => this.#drawn(anchor, (line.push(this.#inside(to)), line)), () => this.#tap(anchor));
    } else if (player !== null && !this.#passes) {
      const from = this.#lastAnchor(player);
      this.#finish(this.#drawn(from, [from.spot, this.#inside(spot)]));
    } else if (onRim && !editor.drawing.shot && !touched) this.#drag(press, () => null, () => editor.shoot());
    else if (touched) {
      editor.select({ move: touched });
      const { next } = nearestOn(touched.line, spot);
      if (isOnFoot(touched)) this.#drag(press, (to) => this.#bent(touched, next, to, true));
    } else {
      editor.select({});
      if (!selected) editor.say("Start a stroke on a player, or on the ring where his last one ends.");
    }
  }

  /** @param {PointerEvent} press @param {Point} pointer */
  #pressInSetUp(press, pointer) {
    const { editor } = this;
    const gaps = spotsOf(editor.drawing.scene).map((spot) => this.#pixelsFrom(spot, pointer));
    const slot = gaps.indexOf(Math.min(...gaps));
    if (gaps[slot] > this.#reach) return editor.select({});
    editor.select({ player: slot });
    /** @type {Point | null} */
    let spot = null;
    this.#follow(
      press,
      (to) => editor.preview({ ...editor.drawing, scene: moved(editor.drawing.scene, slot, (spot = this.#start(slot, to))) }),
      () => spot && editor.place(slot, spot),
    );
  }

  /**
   * @param {PointerEvent} press @param {(to: Point) => Drawing | null} result of a release there
   * @param {() => void} onTap
   */
  #drag(press, result, onTap = () => {}) {
    /** @type {Drawing | null | undefined} */
    let drawing;
    this.#follow(
      press,
      (to) => this.editor.preview((drawing = result(to))),
      () => (drawing === undefined ? onTap() : this.#finish(drawing)),
    );
  }

  /** @param {PointerEvent} press @param {(to: Point) => void} onMove @param {() => void} onRelease */
  #follow(press, onMove, onRelease) {
    const { camera } = this.editor.board;
    this.#isDown = true;
    this.lift();
    follow(
      this.editor,
      press,
      (pointer) => onMove(camera.feet(pointer)),
      () => {
        this.#isDown = false;
        onRelease();
      },
    );
  }

  /** @param {Drawing | null} drawing */
  #finish(drawing) {
    this.lift();
    if (drawing) this.editor.finish(drawing);
    else this.editor.preview(null);
  }

  /** With the pass or hand-off tool, or the handler selected, a tap is on who gets the ball. @param {Anchor} anchor */
  #tap({ player }) {
    const { editor } = this;
    const { holder } = editor.stage;
    const isForBall = this.#passes || (editor.tool === "auto" && editor.selection.player === holder);
    if (isForBall && player !== holder) this.#finish(this.#passed(player));
    else if (this.#passes) editor.say(`${editor.name(holder)} has the ball: pick who gets it.`);
    else editor.select({ player: player === editor.selection.player ? null : player });
  }

  /** The drawing with a stroke along `line`, as the tool and the ball make it. @param {Anchor} from @param {Point[]} line */
  #drawn(from, line) {
    const { editor } = this;
    const { drawing, step, tool, stage } = editor;
    const [{ player }, end] = [from, line[line.length - 1]];
    const target = this.#anchorAt(editor.board.camera.pixels(end), this.#passes ? 3 : 0.8, stage.holder);
    if (this.#passes || (tool === "auto" && player === stage.holder && target)) {
      if (player !== stage.holder) editor.say(`${editor.name(stage.holder)} has the ball here, so the pass is his.`);
      else if (!target) editor.say("Let go on the teammate who gets the ball.");
      else editor.say("");
      return target ? this.#passed(target.player) : null;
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
      tool === "dribble" ? move.player === player && move.receiver >= 0 : tool !== "auto" && move.receiver === player,
    );
    const isBefore = ball && (player === stage.holder) !== (tool === "dribble") && own.every(({ index }) => index < ball.index);
    return isBefore ? spliced(drawing, step, ball.index, 0, stroke) : appended(drawing, step, stroke);
  }

  /** @param {number} receiver */
  #passed(receiver) {
    const { drawing, step, moves, stage, tool } = this.editor;
    return tool === "hand_off" && !stage.inbounding
      ? handedOff(drawing, step, moves, stage.spots, stage.holder, receiver)
      : appended(drawing, step, { kind: "pass", player: receiver });
  }

  /** With one point of a stroke moved or added. The end of a pass goes to another teammate.
   * @param {Move} move @param {number} point of its line @param {Point} to @param {boolean} isNew */
  #bent(move, point, to, isNew = false) {
    const { drawing, board, limits } = this.editor;
    if (!isOnFoot(move)) {
      const target = this.#anchorAt(board.camera.pixels(to), 3, move.player);
      return target ? changed(drawing, move, { player: target.player }) : drawing;
    }
    const replaced = isNew && move.line.length <= limits.points ? 0 : 1;
    return changed(drawing, move, { path: move.line.toSpliced(point, replaced, this.#inside(to)).slice(1) });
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
  #lastAnchor(player) {
    return /** @type {Anchor} */ (this.#anchors.findLast((anchor) => anchor.player === player));
  }

  /** @param {Point} pointer @param {number} reaches @param {number} except a player */
  #anchorAt(pointer, reaches = 1, except = -1) {
    const anchors = this.#anchors.filter(({ player }) => player !== except);
    const gaps = anchors.map(({ spot }) => this.#pixelsFrom(spot, pointer));
    const least = Math.min(...gaps);
    return least < reaches * this.#reach ? anchors[gaps.lastIndexOf(least)] : null;
  }

  /** @param {Move} move @param {Point} pointer @returns {number} the point of its line there, or 0 for none */
  #handleAt({ line, kind }, pointer) {
    const gaps = line.map((spot, index) => (index && kind !== "shot" ? this.#pixelsFrom(spot, pointer) : REACH_PIXELS));
    return gaps.indexOf(Math.min(...gaps));
  }

  /** @param {Point} spot */
  #strokeAt(spot) {
    const { moves, board } = this.editor;
    const gaps = moves.map(({ line }) => nearestOn(line, spot).gap * board.camera.scale);
    return moves[gaps.indexOf(Math.min(...gaps, LINE_PIXELS))];
  }

  get #reach() {
    return Math.max(1.4 * this.editor.board.camera.radius, REACH_PIXELS);
  }

  /** @param {Point} spot @param {Point} pointer */
  #pixelsFrom(spot, pointer) {
    return distance(this.editor.board.camera.pinned(spot), pointer);
  }

  /** Only the man with the ball may start out of bounds. @param {number} slot @param {Point} spot */
  #start(slot, spot) {
    const { drawing, board } = this.editor;
    return slot === drawing.scene.handler ? tenths(board.camera.nearCourt(spot)) : this.#inside(spot);
  }

  /** @param {Point} spot */
  #inside([x, y]) {
    const { length, width } = this.editor.board.geometry;
    return tenths([clamp(x, INSIDE_FEET, length - INSIDE_FEET), clamp(y, INSIDE_FEET, width - INSIDE_FEET)]);
  }
}
