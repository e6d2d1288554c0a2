/** Wrapped text, which SVG does not have. */

import { textWidth } from "../court/placer.js";
import { svg } from "../shared/dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const LEADING = 1.3;

/** @param {string} text @param {number} size @param {number} width @returns {string[]} */
function wrapped(text, size, width) {
  const fits = (/** @type {string} */ line) => textWidth(line.trimEnd(), size) <= width;
  return text.split("\n").flatMap((paragraph) => {
    const words = paragraph.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]));
    const lines = [""];
    for (const word of words) lines.push(...(fits(lines.at(-1) + word) ? [lines.pop() + word] : [word]));
    return paragraph.trim() ? lines : [];
  });
}

/** Text in the largest size at which it fits, and cut short only below the smallest.
 * @param {string} text @param {Box} box @param {number} largest @param {number} smallest */
export function paragraph(text, { x, y, width, height }, largest, smallest = largest) {
  const room = (/** @type {number} */ size) => Math.max(Math.floor(height / (LEADING * size)), 1);
  let size = largest;
  while (size > smallest && wrapped(text, size, width).length > room(size)) size--;
  const all = wrapped(text, size, width);
  const lines = all.slice(0, room(size)).map((line, index, kept) => {
    const isCut = index === kept.length - 1 && kept.length < all.length;
    return svg("text", { x, y: y + size * (1 + LEADING * index) }, isCut ? `${line.trimEnd()}…` : line);
  });
  return { element: svg("g", { "font-size": size }, ...lines), height: lines.length * LEADING * size };
}
