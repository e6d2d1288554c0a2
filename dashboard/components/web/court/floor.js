/** The floor and its lines, drawn in feet. */

import { svg } from "../shared/dom.js";

/** @import {Geometry} from "../shared/types.js" */
/** @import {Palette} from "../shared/palette.js" */

const LINE_FEET = 0.14;
const LANE_MARKS_FEET = [7, 8, 11, 14]; // from the baseline
const SIDELINE_MARK_FEET = 28;

/** @param {Geometry} geometry @param {Palette} palette @returns {SVGElement[]} the wood, and the lines on it */
export function floorOf({ length, width, markings }, palette) {
  const [[, near], , [, far]] = markings.lane;
  const ticks = LANE_MARKS_FEET.map((x) => `M${x} ${near}v-0.6M${x} ${far}v0.6`).join("");
  /** @param {() => SVGElement[]} half */
  const bothHalves = (half) => [
    svg("g", {}, ...half()),
    svg("g", { transform: `rotate(180 ${length / 2} ${width / 2})` }, ...half()),
  ];
  /** @type {Record<string, import("../shared/dom.js").Attributes>} */
  const special = {
    free_throw_circle_dashed: { "stroke-dasharray": "1.25 1.25" },
    backboard: { stroke: palette.soft, "stroke-width": 0.3 },
    rim: { stroke: palette.accent, "stroke-width": 0.24 },
  };
  const wood = svg(
    "g",
    { fill: palette.paint },
    svg("rect", { width: length, height: width, fill: palette.floor }),
    ...bothHalves(() =>
      [markings.lane, markings.centre_circle].map((line) => svg("polygon", { points: `${line}` })),
    ),
  );
  const lines = svg(
    "g",
    { fill: "none", stroke: palette.line, "stroke-width": LINE_FEET },
    ...bothHalves(() => [
      ...Object.entries(markings).map(([name, line]) =>
        svg("polyline", { points: `${line}`, ...special[name] }),
      ),
      svg("path", { d: `${ticks}M${SIDELINE_MARK_FEET} 0v3M${SIDELINE_MARK_FEET} ${width}v-3` }),
    ]),
  );
  return [wood, lines];
}
