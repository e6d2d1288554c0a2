/** Under the court: the value curve over a band of probabilities, with the story marked on it. */

import { changeDetector, clamp, html, pair, set, svg, through, write } from "../shared/dom.js";
import { markLabels } from "./mark_labels.js";
import { VALUE_NAMES, amount } from "../shared/words.js";

/** @import {Clip, ClipScores} from "./clip.js" */

const MARKS_PIXELS = 15;
const BAND_PIXELS = 18;
const LEAST_RANGE = 0.3; // of the value axis, so that a flat possession looks flat
const MARK_SHAPES = {
  action: "M-2-5h4v10h-4z",
  pass: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  shot: "M0-5.5 5.5 0 0 5.5-5.5 0z",
  turnover: "M-4-4h8v8h-8z",
  foul: "M0-5 5 4H-5z",
};

export class Timeline {
  #chart = svg("svg", { "aria-hidden": "true" });
  #playhead = html("div", { class: "playhead" });
  #axis = html("div", { class: "axis" });
  slider = html("input", {
    type: "range",
    min: 0,
    step: 1,
    "aria-label": "Timeline",
    "data-testid": "timeline",
  });
  #plot = html("div", { class: "plot" }, this.#chart, this.#playhead, this.slider);
  #curveName = html("span", { class: "key curve" });
  #curveNote = html("span");
  #bandNames = ["Shoot", "Pass", "Hold"].map((name) =>
    html("span", { class: `key ${name.toLowerCase()}` }, name),
  );
  #keys = html(
    "div",
    { class: "keys" },
    html("p", {}, this.#curveName, html("br"), this.#curveNote),
    html("div", {}, ...this.#bandNames),
  );
  element = html("div", { class: "timeline" }, this.#axis, this.#plot, this.#keys);
  #size = { width: 0, height: 0 };
  #isNew = changeDetector();

  /** @param {(row: number) => void} onScrub @param {() => void} onResize */
  constructor(onScrub, onResize) {
    this.slider.addEventListener("input", () => onScrub(this.slider.valueAsNumber));
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      onResize();
    }).observe(this.#plot);
  }

  /** @param {Clip} clip @param {ClipScores | null} scores @param {"points" | "q_ball"} measure @param {number} place
   * @param {(number | null)[] | null} usual the curve against the ghosts */
  draw(clip, scores, measure, place, usual = null) {
    if (this.#isNew(clip, scores, measure, usual, this.#size)) this.#plotAll(clip, scores, measure, usual ?? []);
    this.#playhead.style.transform = `translateX(${this.#x(clip, place).toFixed(1)}px)`;
    if (this.slider.valueAsNumber !== Math.floor(place)) this.slider.valueAsNumber = Math.floor(place);
  }

  /** @param {Clip} clip @param {number} place */
  #x(clip, place) {
    return (place / Math.max(clip.last, 1)) * this.#size.width;
  }

  /** @param {Clip} clip @param {ClipScores | null} scores @param {"points" | "q_ball"} measure
   * @param {(number | null)[]} usual */
  #plotAll(clip, scores, measure, usual) {
    set(this.slider, { max: clip.last });
    write(this.#curveName, VALUE_NAMES[measure]);
    write(this.#curveNote, measure === "points" ? "no second chances" : "points, sooner is better");
    const { height, width } = this.#size;
    const floor = height - BAND_PIXELS - 3;
    const curve = scores?.curves[measure] ?? [];
    const known = [...curve, ...usual].filter((value) => value !== null);
    const [least, most] = [Math.min(...known), Math.max(...known)];
    const slack = Math.max(LEAST_RANGE - (most - least), 0) / 2;
    const [low, high] = [Math.floor((least - slack) * 10) / 10, Math.ceil((most + slack) * 10) / 10];
    const [points, usualPoints] = [curve, usual].map((values) =>
      values.flatMap((value, row) => {
        return value === null
          ? []
          : [[this.#x(clip, row), floor - ((value - low) / (high - low)) * (floor - MARKS_PIXELS)]];
      }),
    );
    const area = points.length ? [[points[0][0], floor], ...points, [width, floor]] : [];
    const cuts = clip.data.cut.flatMap((cut, row) =>
      cut && row ? [`M${this.#x(clip, row - 0.5)} 0V${height}`] : [],
    );
    this.#chart.replaceChildren(
      svg("path", { class: "grid", d: `M0 ${MARKS_PIXELS}H${width}M0 ${floor}H${width}` }),
      svg("path", { class: "area", d: through(area) }),
      ...(scores ? this.#band(clip, scores) : []),
      svg("path", { class: "cut", d: cuts.join("") }),
      ...this.#marks(clip),
      svg("path", { class: "curve usual", d: through(usualPoints), "data-testid": "usual-curve" }),
      svg("path", { class: "curve", d: through(points), "data-testid": "curve" }),
    );
    const ticks = known.length ? [amount(high, measure), amount(low, measure)] : ["", ""];
    this.#axis.replaceChildren(...[...ticks, "Likely"].map((text) => html("span", {}, text)));
  }

  /** Shoot, pass and hold, stacked to 100% wherever someone has the ball. @param {Clip} clip @param {ClipScores} scores */
  #band(clip, { numbers }) {
    const { height } = this.#size;
    /** @type {[string, (probability: number[]) => number][]} */
    const layers = [
      ["hold", () => 1],
      ["pass", (probability) => 1 - probability[5]],
      ["shoot", (probability) => probability[0]],
    ];
    return layers.map(([name, share]) => {
      const outline = numbers.flatMap((scored, row) => {
        const y = height - BAND_PIXELS * (scored ? share(scored.probability) : 0);
        return [row - 0.5, row + 0.5].map((edge) => [this.#x(clip, clamp(edge, 0, clip.last)), y]);
      });
      return svg("path", { class: name, d: through([[0, height], ...outline, [this.#size.width, height]]) });
    });
  }

  /** @param {Clip} clip */
  #marks(clip) {
    const { marks } = clip.data;
    const xs = marks.map(({ row }) => this.#x(clip, row));
    const labels = markLabels(marks, xs, this.#size.width + this.#keys.offsetWidth); // over the key too
    return marks.map(({ kind, told }, index) => {
      const { text, left } = labels[index];
      return svg(
        "g",
        { class: "mark", "data-mark": kind, "data-told": told, transform: `translate(${pair([xs[index], 6.5])})` },
        svg("line", { y1: told ? 0 : 9, y2: this.#size.height - 6.5 }),
        svg("path", { d: MARK_SHAPES[kind], transform: told ? null : "translate(0 9) scale(0.75)" }),
        svg("text", { x: (left ? -1 : 1) * (told ? 8 : 2), dy: "0.32em", "text-anchor": left ? "end" : "start" }, text),
      );
    });
  }
}
