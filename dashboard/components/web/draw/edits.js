/** Edits of a drawing's strokes and steps. Each returns a new drawing, and leaves the old one for undo. */

import { between, distance, nearestOn } from "./moves.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Drawing, Move, Stroke} from "./types.js" */

const TOLERANCE_FEET = 1.1; // a wobble of the hand that is smaller than this is no bend
const HAND_OFF_FEET = 3.5; // between the two men
const BRUSH_FEET = 6; // a run that comes this near the ball can take it on the way

/** @param {Drawing} drawing
 * @param {number} step @param {(strokes: Stroke[]) => Stroke[]} change @returns {Drawing} */
const withStep = (drawing, step, change) => ({
  ...drawing,
  steps: drawing.steps.with(step, change(drawing.steps[step])),
});

/** Put strokes in at `index`, in place of `replaced` others.
 * @param {Drawing} drawing @param {number} step @param {number} index @param {number} replaced @param {Stroke[]} added */
export const spliced = (drawing, step, index, replaced, ...added) =>
  withStep(drawing, step, (strokes) => strokes.toSpliced(index, replaced, ...added));

/** @param {Drawing} drawing @param {number} step @param {Stroke[]} added */
export const appended = (drawing, step, ...added) =>
  spliced(drawing, step, drawing.steps[step].length, 0, ...added);

/** @param {Drawing} drawing @param {Move} move @param {Partial<Stroke>} change */
export const changed = (drawing, { step, index }, change) =>
  spliced(drawing, step, index, 1, { ...drawing.steps[step][index], ...change });

/** @param {Drawing} drawing @param {Move} move @returns {Drawing} */
export const without = (drawing, { step, index }) =>
  index < 0 ? { ...drawing, shot: false } : spliced(drawing, step, index, 1);

/** To the end of the step before, or the start of the one after, which is made if there is none.
 * @param {Drawing} drawing @param {Move} move @param {-1 | 1} way */
export function inOtherStep(drawing, move, way) {
  const [stroke, step, rest] = [
    drawing.steps[move.step][move.index],
    move.step + way,
    without(drawing, move),
  ];
  if (way < 0) return appended(rest, step, stroke);
  return spliced(step < rest.steps.length ? rest : withNewStep(rest, step), step, 0, 0, stroke);
}

/** @param {Drawing} drawing @param {number} step @returns {Drawing} */
export const withNewStep = (drawing, step) => ({ ...drawing, steps: drawing.steps.toSpliced(step, 0, []) });

/** @param {Drawing} drawing @param {number} step @returns {Drawing} */
export const withoutStep = (drawing, step) =>
  drawing.steps.length > 1
    ? { ...drawing, steps: drawing.steps.toSpliced(step, 1) }
    : { ...drawing, steps: [[]], shot: false };

/** @param {Drawing} drawing @param {number} first @param {number} second @returns {Drawing} */
export const withStepsSwapped = ({ steps, ...rest }, first, second) => ({
  ...rest,
  steps: steps.with(first, steps[second]).with(second, steps[first]),
});

/** Less the strokes that an edit has left without sense.
 * @param {Drawing} drawing @param {Move[]} moves @returns {Drawing} */
export const pruned = (drawing, moves) => ({
  ...drawing,
  steps: drawing.steps.map((strokes, step) =>
    strokes.filter((_, index) => moves.some((move) => move.step === step && move.index === index)),
  ),
});

/**
 * The receiver takes the ball as he runs by, if his last run does; else the giver dribbles to him.
 * @param {Drawing} drawing @param {number} step @param {Move[]} moves of the step @param {Point[]} spots after them
 * @param {number} giver @param {number} receiver
 */
export function handedOff(drawing, step, moves, spots, giver, receiver) {
  /** @type {Stroke} */
  const handOff = { kind: "hand_off", player: receiver };
  const gap = distance(spots[giver], spots[receiver]);
  if (gap <= BRUSH_FEET) return appended(drawing, step, handOff);
  const run = moves.findLast(({ player }) => player === receiver);
  const meeting = run?.kind === "cut" && nearestOn(run.line, spots[giver]);
  if (run && meeting && meeting.gap <= BRUSH_FEET) {
    const before = changed(drawing, run, {
      path: [...run.line.slice(1, meeting.next), tenths(meeting.point)],
    });
    return appended(before, step, handOff, {
      kind: "run",
      player: receiver,
      path: run.line.slice(meeting.next),
    });
  }
  const path = [tenths(between(spots[receiver], spots[giver], HAND_OFF_FEET / gap))];
  return appended(drawing, step, { kind: "run", player: giver, path }, handOff);
}

/** @param {Point} spot @returns {Point} */
export const tenths = ([x, y]) => [Math.round(x * 10) / 10, Math.round(y * 10) / 10];

/** The fewest points that keep a freehand line's shape.
 * @param {Point[]} line @param {number} most @returns {Point[]} */
export function simplified(line, most) {
  const kept = [0, line.length - 1];
  while (kept.length < most) {
    const gaps = line.map((spot, index) => {
      const next = Math.max(
        kept.findIndex((each) => each >= index),
        1,
      );
      return nearestOn([line[kept[next - 1]], line[kept[next]]], spot).gap;
    });
    const widest = Math.max(...gaps);
    if (widest < TOLERANCE_FEET) break;
    kept.push(gaps.indexOf(widest));
    kept.sort((first, second) => first - second);
  }
  return kept.map((index) => line[index]);
}
