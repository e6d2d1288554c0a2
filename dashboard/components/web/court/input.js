/** Moving players and the ball by mouse, touch or keyboard. */

import { ballGiven, moved, spotsOf } from "./scene.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Court} from "./court.js" */

const SLOP_PIXELS = 3; // a press that moves less than this is a click
const FINGER_SLOP_PIXELS = 8; // a finger rolls as it taps
const CATCH_RADII = 2.5; // how near a teammate the ball must be dropped
const DOUBLE_TAP_MS = 400; // from one touch to the next
const NUDGE_FEET = 0.5;
const LONG_NUDGE_FEET = 2;
/** @type {Record<string, Point>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Point} first @param {Point} second */
const distance = (first, second) => Math.hypot(first[0] - second[0], first[1] - second[1]);

/** @param {KeyboardEvent} event */
const isOnControl = (event) => /** @type {Element} */ (event.composedPath()[0]).matches("input, button, a");

/**
 * Follow the pointer that went down in `press` until it is lifted.
 * @param {Pick<Court, "board">} court @param {PointerEvent} press
 * @param {(pointer: Point) => void} onMove @param {() => void} onRelease
 */
export function follow({ board }, press, onMove, onRelease) {
  const gesture = new AbortController();
  const slop = press.pointerType === "mouse" ? SLOP_PIXELS : FINGER_SLOP_PIXELS;
  let dragging = false;
  /** @param {PointerEvent} event */
  const listener = (event) => {
    if (event.pointerId !== press.pointerId) return;
    if (event.type === "pointermove") {
      // Measured in the window, since the page may shift the court under a pointer that has not moved.
      dragging ||= distance([event.clientX, event.clientY], [press.clientX, press.clientY]) > slop;
      if (dragging) onMove(board.pointer(event));
    } else {
      gesture.abort();
      onRelease();
    }
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    window.addEventListener(type, listener, { signal: gesture.signal });
  }
}

export class CourtInput {
  /** Where the ball is while it is being carried to a teammate, in feet. @type {Point | null} */
  carried = null;
  /** The last touch, if it moved nobody. @type {{slot: number, time: number} | null} */
  #tap = null;

  /** @param {Court} court */
  constructor(court) {
    this.court = court;
    const { image, tokens } = court.board;
    image.addEventListener("pointerdown", (event) => this.#press(event));
    image.addEventListener("dblclick", () => this.giveBall());
    // Browsers ignore `touch-action` on shapes inside an SVG, and the bare floor must still scroll the page.
    for (const layer of [tokens.bodies, court.board.layers.over]) {
      layer.addEventListener("touchstart", (event) => court.board.editable && event.preventDefault(), {
        passive: false,
      });
    }
    tokens.ten.forEach(({ group }, slot) => {
      group.addEventListener("focus", () => group.matches(":focus-visible") && court.select(slot));
    });
    // Tabbing past the players picks each in turn. On the timeline the arrows must step frames again.
    court.root.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLInputElement) court.select(null);
    });
  }

  get canGiveBall() {
    const { selected, editor } = this.court;
    return editor !== null && selected !== null && selected < 5 && selected !== editor.scene.handler;
  }

  giveBall() {
    const { selected, editor, board } = this.court;
    if (board.editable && this.canGiveBall) editor?.commit(ballGiven(editor.scene, selected ?? 0));
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether it was an editing key */
  key(event) {
    const { court } = this;
    const [key, arrow] = [event.key.toLowerCase(), ARROWS[event.key]];
    if (!court.board.editable) return false;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return false;
      court.travel(key === "y" || event.shiftKey ? 1 : -1);
    } else if (arrow && court.selected !== null && court.editor && !isOnControl(event)) {
      const feet = event.shiftKey ? LONG_NUDGE_FEET : NUDGE_FEET;
      const [x, y] = spotsOf(court.editor.shown)[court.selected];
      const [dx, dy] = court.board.camera.toCourt(arrow);
      const spot = court.board.camera.nearCourt([x + dx * feet, y + dy * feet]);
      const scene = moved(court.editor.scene, court.selected, spot);
      // A held key is one step of the history.
      if (event.repeat) court.editor.preview(scene);
      else court.editor.record(scene);
      court.reportSoon();
    } else if (key === "b") this.giveBall();
    else if (key === "r" && !event.altKey) court.toggleReact();
    else if (key === "backspace" || key === "delete") court.reset();
    else if (key === "escape" && court.selected !== null) court.select(null);
    else return false;
    return true;
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const { court } = this;
    const { board } = court;
    const target = /** @type {Element} */ (press.target);
    if (!board.editable || press.button !== 0 || !press.isPrimary || board.layers.over.contains(target))
      return;
    if (!board.tokens.bodies.contains(target)) return court.select(null);

    // Fingers are wide and players stand close: take the nearest, not the one drawn on top.
    const pointer = board.pointer(press);
    const [slot, gap] = this.#nearest(pointer, court.picture().players);
    const takesBall = board.tokens.ball.contains(target) && gap > board.camera.radius * 0.7;
    const editor = court.startEditing();
    if (!editor) return;
    if (takesBall) return this.#carryBall(press);

    const spot = board.camera.pinned(court.picture().players[slot]);
    const [right, down] =
      distance(spot, pointer) > 2 * board.camera.radius
        ? [0, 0]
        : [spot[0] - pointer[0], spot[1] - pointer[1]];
    court.selected = slot;
    court.redraw();
    // A player takes his touches from the browser, which therefore sends no `dblclick` for them.
    let isSecondTap = this.#tap?.slot === slot && press.timeStamp - this.#tap.time < DOUBLE_TAP_MS;
    this.#tap = press.pointerType === "mouse" ? null : { slot, time: press.timeStamp };
    follow(
      court,
      press,
      ([x, y]) => {
        [this.#tap, isSecondTap] = [null, false];
        editor.preview(moved(editor.scene, slot, board.camera.feet([x + right, y + down])));
      },
      () => (isSecondTap && this.canGiveBall ? this.giveBall() : editor.commit()),
    );
  }

  /** @param {PointerEvent} press */
  #carryBall(press) {
    const { court } = this;
    const { camera } = court.board;
    follow(
      court,
      press,
      (pointer) => {
        this.carried = camera.feet(pointer);
        const [slot, gap] = this.#nearest(pointer, court.picture().players.slice(0, 5));
        court.selected = gap < CATCH_RADII * camera.radius ? slot : null;
        court.redraw();
      },
      () => {
        if (this.carried) this.giveBall();
        this.carried = null;
        court.redraw();
      },
    );
  }

  /** @param {Point} pointer @param {Point[]} players @returns {[number, number]} a slot, and its distance */
  #nearest(pointer, players) {
    const gaps = players.map((spot) => distance(this.court.board.camera.pinned(spot), pointer));
    const least = Math.min(...gaps);
    return [gaps.indexOf(least), least];
  }
}
