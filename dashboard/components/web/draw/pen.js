/** Drawing with a mouse, a finger or the keyboard. */

import { ARROWS, follow } from "../court/input.js";
import { moved, spotsOf } from "../court/scene.js";
import { isOnFoot, nearestOn } from "./moves.js";
import { REACH_PIXELS, Reading } from "./reading.js";
import { SET_UP } from "./whiteboard.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Drawing} from "./types.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Anchor} from "./reading.js" */

const KEY_FEET = 2;
const FINE_KEY_FEET = 0.5;

export class Pen {
  /** The stroke that the arrow keys are drawing. @type {{from: Anchor, line: Point[]} | null} */
  #keyed = null;
  #isDown = false;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.reading = new Reading(editor);
    const { image, tokens } = editor.board;
    image.addEventListener("pointerdown", (event) => this.#press(event));
    // Or a quick stroke counts as a fling, and the browser spends the next tap on stopping it.
    editor.board.element.addEventListener("touchstart", (event) => event.preventDefault(), {
      passive: false,
    });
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
        editor.commit(
          this.reading.bent(move, move.line.length - 1, nudged(move.line[move.line.length - 1])),
          event.repeat,
        );
      } else if (player === null) return false;
      else if (editor.step === SET_UP) {
        editor.place(
          player,
          this.reading.start(player, nudged(spotsOf(editor.drawing.scene)[player])),
          event.repeat,
        );
      } else {
        const from = this.reading.lastAnchor(player);
        const { line } = (this.#keyed ??= { from, line: [from.spot, from.spot] });
        line[line.length - 1] = this.reading.inside(nudged(line[line.length - 1]));
        editor.preview(this.reading.drawn(from, line));
      }
    } else if (event.key === " " && this.#keyed)
      this.#keyed.line.push(this.#keyed.line[this.#keyed.line.length - 1]);
    else if (event.key === "Enter" && this.#keyed)
      this.#finish(this.reading.drawn(this.#keyed.from, this.#keyed.line));
    else if (event.key === "Enter" && onCourt && player !== null && this.reading.passes)
      this.#tap(this.reading.lastAnchor(player));
    else if (/^[1-5]$/.test(event.key)) {
      const slot = Number(event.key) - 1;
      if (this.reading.passes) this.#tap(this.reading.lastAnchor(slot));
      else this.#arm(slot);
    } else return false;
    return true;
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
    const handle = selected && this.reading.handleAt(selected, pointer);
    const anchor = this.reading.anchorAt(pointer);
    const spot = editor.board.camera.feet(pointer);
    const touched = this.reading.strokeAt(spot);
    const onRim = this.reading.pixelsFrom(editor.board.geometry.rim, pointer) < REACH_PIXELS;
    if (selected && handle) this.#drag(press, (to) => this.reading.bent(selected, handle, to));
    else if (anchor) {
      const line = [anchor.spot];
      /** @param {Point} to */
      const extended = (to) => {
        line.push(this.reading.inside(to));
        return this.reading.drawn(anchor, line);
      };
      this.#drag(press, extended, () => this.#tap(anchor));
    } else if (player !== null && !this.reading.passes) {
      const from = this.reading.lastAnchor(player);
      this.#finish(this.reading.drawn(from, [from.spot, this.reading.inside(spot)]));
    } else if (onRim && !editor.drawing.shot && !touched)
      this.#drag(
        press,
        () => null,
        () => editor.shoot(),
      );
    else if (touched) {
      editor.select({ move: touched });
      const { next } = nearestOn(touched.line, spot);
      if (isOnFoot(touched)) this.#drag(press, (to) => this.reading.bent(touched, next, to, true));
    } else {
      editor.select({});
      if (!selected) editor.say("Start a stroke on a player, or on the ring where his last one ends.");
    }
  }

  /** @param {PointerEvent} press @param {Point} pointer */
  #pressInSetUp(press, pointer) {
    const { editor } = this;
    const gaps = spotsOf(editor.drawing.scene).map((spot) => this.reading.pixelsFrom(spot, pointer));
    const slot = gaps.indexOf(Math.min(...gaps));
    if (gaps[slot] > this.reading.reach) return editor.select({});
    editor.select({ player: slot });
    /** @type {Point | null} */
    let spot = null;
    this.#follow(
      press,
      (to) =>
        editor.preview({
          ...editor.drawing,
          scene: moved(editor.drawing.scene, slot, (spot = this.reading.start(slot, to))),
        }),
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

  /** With the pass or hand-off tool, or the handler selected, a tap is on who gets the ball.
   * @param {Anchor} anchor */
  #tap({ player }) {
    const { editor } = this;
    const { holder } = editor.stage;
    const isForBall = this.reading.passes || (editor.tool === "auto" && editor.selection.player === holder);
    if (isForBall && player !== holder) this.#finish(this.reading.passed(player));
    else if (this.reading.passes) editor.say(`${editor.name(holder)} has the ball: pick who gets it.`);
    else editor.select({ player: player === editor.selection.player ? null : player });
  }
}
