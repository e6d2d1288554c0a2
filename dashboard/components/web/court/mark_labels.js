/** Which words fit beside each mark of the timeline. The story's marks choose first, and from its end. */

import { textWidth } from "./placer.js";

/** @import {Mark} from "./clip.js" */

const FONT_PIXELS = 12.5;
const GAP_PIXELS = 8; // between a mark and its words, and after them

/**
 * @param {Mark[]} marks in order @param {number[]} xs their pixels @param {number} width of the timeline
 * @returns {{text: string, left: boolean}[]}
 */
export function markLabels(marks, xs, width) {
  const labels = marks.map(() => ({ text: "", left: false }));
  const indices = marks.map((_, index) => index);
  const [told, others] = [true, false].map((is) => indices.filter((index) => marks[index].told === is));
  /** The pixels that each mark holds. A mark that is not told sits below the words, and holds none yet. */
  const spans = new Map(told.map((index) => [index, [xs[index] - GAP_PIXELS / 2, xs[index] + GAP_PIXELS / 2]]));

  /** @param {number} index @param {string} text @param {boolean} left */
  const place = (index, text, left) => {
    const reach = textWidth(text, FONT_PIXELS) + 2 * GAP_PIXELS;
    const [from, to] = left ? [xs[index] - reach, xs[index]] : [xs[index], xs[index] + reach];
    // Two marks can share a moment, as a cut and its pass do: the first's words go left, and the second's right.
    const inset = marks[index].told ? GAP_PIXELS : 0;
    const [first, last] = left ? [from, to - inset] : [from + inset, to];
    const clear = [...spans].every(([other, [start, end]]) =>
      other < index ? end <= first : other === index || start >= last,
    );
    if (!text || !clear || from < 0 || to > width + GAP_PIXELS) return false;
    spans.set(index, [from - GAP_PIXELS / 2, to + GAP_PIXELS / 2]);
    labels[index] = { text, left };
    return true;
  };
  for (const wording of /** @type {const} */ (["short", "text"])) {
    for (const index of told.toReversed()) [false, true].some((left) => place(index, marks[index][wording], left));
  }
  for (const index of others.toReversed()) place(index, marks[index].short, false);
  return labels;
}
