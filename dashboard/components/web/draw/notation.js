/**
 * A whiteboard's marks: an arrow for a cut, a zigzag for a dribble, a T for a screen, dashes for a pass,
 * two bars for a hand-off, and dots to a ring for the shot. Everything here is in pixels.
 */

import { svg, through } from "../shared/dom.js";
import { between, distance } from "./moves.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Kind} from "./types.js" */

/** @param {Point[]} line @returns {Point[]} with its corners cut, as a runner cuts them (Chaikin, 1974) */
function rounded(line) {
  for (let pass = 0; pass < 3; pass++) {
    const inner = line
      .slice(1)
      .flatMap((to, index) => [0.2, 0.8].map((share) => between(line[index], to, share)));
    line = [line[0], ...inner, line[line.length - 1]];
  }
  return line;
}

/** A line to be walked by distance. @param {Point[]} line */
function measured(line) {
  const marks = [0];
  line.slice(1).forEach((point, index) => marks.push(marks[index] + distance(line[index], point)));
  /** @param {number} along @param {number} aside @returns {Point} */
  const at = (along, aside = 0) => {
    const found = marks.findIndex((mark, index) => index > 0 && mark >= along && mark > marks[index - 1]);
    const next = found < 0 ? line.length - 1 : found;
    const [from, to, span] = [line[next - 1], line[next], marks[next] - marks[next - 1] || 1];
    const [x, y] = between(from, to, (along - marks[next - 1]) / span);
    return [x - ((to[1] - from[1]) / span) * aside, y + ((to[0] - from[0]) / span) * aside];
  };
  return { length: marks[marks.length - 1], at };
}

/**
 * @param {Kind} kind @param {Point[]} line @param {string} colour @param {number} size about a token's radius
 * @param {[number, number]} clear how much of each end to leave out, for the tokens that stand there
 */
export function markOf(kind, line, colour, size, clear) {
  const { length, at } = measured(rounded(line));
  const room = Math.min(1, (0.7 * length) / (clear[0] + clear[1] || 1)); // a short stroke still shows
  const [start, end, head] = [clear[0] * room, length - clear[1] * room, size * 0.62];
  /** @param {number} from @param {number} to @param {number} gap @param {number} swing */
  const points = (from, to, gap, swing = 0) => {
    const count = Math.max(Math.round((to - from) / gap), 1);
    return Array.from({ length: count + 1 }, (_, index) =>
      at(from + ((to - from) * index) / count, index % count ? swing * (-1) ** index : 0),
    );
  };
  /** @param {number} along @param {number} half */
  const bar = (along, half) => through([at(along, -half), at(along, half)]);
  const arrowhead = through([at(end - head, -head * 0.55), at(end), at(end - head, head * 0.55)]);
  const [width, middle] = [Math.max(size / 6.5, 1.6), (start + end) / 2];
  const straight = Math.max(end - 1.6 * head, start);
  const shaft =
    kind === "dribble"
      ? [...points(start, straight, size * 0.42, size * 0.3), at(end)]
      : points(start, end, 3);
  const tips = {
    cut: arrowhead,
    dribble: arrowhead,
    pass: arrowhead,
    screen: bar(end, size * 0.85),
    hand_off: bar(middle - 1.2 * width, size * 0.75) + bar(middle + 1.2 * width, size * 0.75),
    shot: "",
  };
  const dashes = { pass: `${3 * width} ${2.6 * width}`, shot: `0.1 ${2.6 * width}` };
  const mark = svg(
    "g",
    {
      fill: "none",
      stroke: colour,
      "stroke-width": width,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    },
    svg("path", {
      d: through(shaft),
      "stroke-dasharray": kind === "pass" || kind === "shot" ? dashes[kind] : null,
    }),
    svg("path", { d: tips[kind], "stroke-width": width * (kind === "screen" ? 1.5 : 1) }),
  );
  const [cx, cy] = line[line.length - 1];
  if (kind === "shot") mark.append(svg("circle", { cx, cy, r: clear[1] }));
  return mark;
}

/** A sample of a mark, for a button or a key. @param {Kind} kind @param {string} colour */
export function sampleOf(kind, colour = "currentcolor") {
  const end = kind === "shot" ? 5 : 0;
  /** @type {Point[]} */
  const line = [
    [2, 10],
    [32 - end, 10],
  ];
  const attributes = { class: "sample", width: 34, height: 20, viewBox: "0 0 34 20", "aria-hidden": "true" };
  return svg("svg", attributes, markOf(kind, line, colour, 9, [0, end]));
}

/** @type {Record<Kind, string>} */
export const KIND_NAMES = {
  cut: "Cut",
  dribble: "Dribble",
  screen: "Screen",
  pass: "Pass",
  hand_off: "Hand-off",
  shot: "Shot",
};
