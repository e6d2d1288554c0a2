/** The handler's six options. A line's width is how likely it is, its colour what it is worth. */

import { clamp, pair, set, svg, through, write } from "../shared/dom.js";
import { worthColour } from "../shared/palette.js";
import { around, textWidth } from "./placer.js";
import { amount, optionChange, optionName, receiver } from "../shared/words.js";

/** @import {Picture, Point} from "../shared/types.js" */
/** @import {Board} from "./board.js" */

const ALONG = [0.62, 0.72, 0.52, 0.8, 0.42, 0.3]; // where on its line a label may sit, the best first
const ASIDE = [0, 1, -1, 2, -2, 3, -3]; // and how many steps off it
const HEAD_PIXELS = 9;
const WIDTH_POWER = 0.75; // most of the chance goes to holding, so the passes' small ones are spread out
const FAINT_PROBABILITY = 0.01; // the label of an option less likely than this steps back
const FEATURED_PIXELS = [4.5, 12]; // the least thickness of a featured line, and of a featured hold

function optionOf() {
  const [pill, value, moved] = [svg("rect"), svg("tspan"), svg("tspan", { "font-weight": 500 })];
  const label = svg("g", {}, pill, svg("text", { dy: "0.33em", "font-weight": 650 }, value, moved));
  return {
    line: svg("path"),
    head: svg("path"),
    leader: svg("path", { "stroke-width": 1 }),
    label,
    pill,
    value,
    moved,
  };
}

export class Lines {
  #six = Array.from({ length: 6 }, optionOf);
  strokes = svg(
    "g",
    { fill: "none", "stroke-opacity": 0.85 },
    ...this.#six.flatMap(({ line, head, leader }) => [line, head, leader]),
  );
  labels = svg("g", { "pointer-events": "none" }, ...this.#six.map(({ label }) => label));

  /** @param {Board} board @param {Picture} picture @param {Point[]} spots in pixels */
  draw({ camera, palette, placer }, { numbers, before, measure, handler, option: featured }, spots) {
    for (const group of [this.strokes, this.labels]) set(group, { display: numbers ? null : "none" });
    this.#six.forEach(({ line, head, leader, label, pill, value, moved }, column) => {
      const option = numbers?.options[column] ?? null;
      set(label, {
        "data-option": option,
        "data-probability": numbers && numbers.probability[column],
        "data-points": numbers && numbers.points[column],
        "data-q-ball": numbers && numbers.q_ball[column],
      });
      if (!numbers || !option) return;

      const colour = worthColour(palette, numbers.points[column]);
      const likely = 1.1 + camera.radius * numbers.probability[column] ** WIDTH_POWER;
      const thickness =
        option === featured ? Math.max(likely, FEATURED_PIXELS[option === "hold" ? 1 : 0]) : likely;
      const muted = option !== featured && numbers.options.includes(featured ?? "");
      const caption = receiver(option) === null ? `${optionName(option, [], numbers.hold)} ` : "";
      const text = caption + amount(numbers[measure][column], measure);
      const change = optionChange(numbers, before, column, measure);
      const [width, height] = [
        textWidth(`${text} ${change}`.trim(), camera.fontSize) + 13,
        camera.fontSize + 7,
      ];
      const [from, slot] = [spots[handler], receiver(option)];
      const to = option === "hold" ? from : slot === null ? camera.pinned(camera.geometry.rim) : spots[slot];
      const nearby = [9, 22, 38, 60, 90].flatMap((gap) => around(to, camera.radius + gap, width, height));
      const candidates = option === "hold" ? nearby : [...along(from, to, width, height), ...nearby];
      const at = placer.place(option, width + 2, height + 2, candidates) ?? to;

      const ring = camera.radius + 1 + thickness / 6;
      const tip = shortOf(from, to, slot === null ? camera.scale : camera.radius + 1);
      const pointed = option === featured && option !== "hold";
      const neck = pointed ? shortOf(from, tip, HEAD_PIXELS + thickness) : to;
      const path = option === "hold" ? circle(from, ring) : through([from, neck]);
      set(head, { d: pointed ? triangle(neck, tip) : "", fill: colour });
      set(line, {
        "stroke-linecap": pointed ? "butt" : "round",
        "stroke-opacity": muted ? 0.3 : option === featured ? 1 : 0.85,
      });
      set(line, {
        d: path,
        stroke: colour,
        "stroke-width": (thickness / (option === "hold" ? 3 : 1)).toFixed(1),
      });
      set(leader, { d: through([at, nearestOn(from, to, at)]), stroke: colour });
      set(label, { transform: `translate(${pair(at)})`, "font-size": camera.fontSize });
      set(pill, { x: -width / 2, y: -height / 2, width, height, rx: height / 2 });
      set(pill, { fill: palette.card, stroke: colour, "stroke-width": 1.4 });
      set(value, {
        fill:
          option !== featured && numbers.probability[column] < FAINT_PROBABILITY ? palette.soft : palette.ink,
      });
      set(moved, {
        fill: change.startsWith("±") ? palette.soft : palette.worth[change.startsWith("+") ? 2 : 0],
      });
      write(value, text);
      write(moved, change && ` ${change}`);
    });
  }
}

/** @param {Point} from @param {Point} to @param {number} width @param {number} height @returns {Point[]} */
function along([x, y], to, width, height) {
  const [dx, dy] = [to[0] - x, to[1] - y];
  const angle = Math.atan2(dy, dx);
  const [right, down] = [-Math.sin(angle), Math.cos(angle)];
  const step = (Math.abs(right) * width + Math.abs(down) * height) / 2 + 2;
  return ASIDE.flatMap((steps) =>
    ALONG.map((share) => {
      return /** @type {Point} */ ([
        x + dx * share + right * step * steps,
        y + dy * share + down * step * steps,
      ]);
    }),
  );
}

/** @param {Point} from @param {Point} to @param {Point} point @returns {Point} */
function nearestOn([x, y], to, point) {
  const [dx, dy] = [to[0] - x, to[1] - y];
  const share = clamp(((point[0] - x) * dx + (point[1] - y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return [x + dx * share, y + dy * share];
}

/** @param {Point} from @param {Point} to @param {number} gap @returns {Point} */
export function shortOf([x, y], to, gap) {
  const share = Math.max(1 - gap / (Math.hypot(to[0] - x, to[1] - y) || 1), 0.01);
  return [x + (to[0] - x) * share, y + (to[1] - y) * share];
}

/** @param {Point} base @param {Point} tip */
function triangle([x, y], tip) {
  const [right, down] = [0.7 * (y - tip[1]), 0.7 * (tip[0] - x)];
  return through([[x + right, y + down], tip, [x - right, y - down]]);
}

/** @param {Point} centre @param {number} radius */
function circle([x, y], radius) {
  const r = radius.toFixed(1);
  return `M${pair([x - radius, y])}A${r} ${r} 0 1 0 ${pair([x + radius, y])}A${r} ${r} 0 1 0 ${pair([x - radius, y])}`;
}
