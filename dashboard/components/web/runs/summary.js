/** What all the runs came to: the points, a map of the shots, and who took them. Each part opens its runs. */

import { html, set, svg, write } from "../shared/dom.js";
import { floorOf } from "../court/floor.js";
import { Headline, legend } from "../court/panel.js";
import { worthColour } from "../shared/palette.js";
import { amount } from "../shared/words.js";

/** @import {Geometry} from "../shared/types.js" */
/** @import {Palette} from "../shared/palette.js" */
/**
 * @typedef {{name: string, share: number, points: number, runs: number[]}} Share
 * @typedef {object} Summary
 * @property {number} points
 * @property {string} source which model gives `points`
 * @property {string} spread
 * @property {string} caution
 * @property {Record<string, number>} named the typical, the good and the bad run
 * @property {number[][]} shots run, x, y and points
 * @property {Share[]} finishes
 * @property {Share[]} shooters
 */

const MAP_FEET = 34; // from the baseline; a longer shot is drawn at this edge
const DOT_FEET = 0.85;

export class SummaryPanel {
  #headline = new Headline();
  #spread = html("p", { class: "spread", "data-testid": "spread" });
  #caution = html("p", { class: "caution" });
  #map = svg("svg", { class: "shot-map", role: "img", "aria-label": "Where the shots came from" });
  #dots = svg("g");
  #shares = html("div", { class: "shares" });
  element = html(
    "div",
    { class: "summary" },
    this.#headline.element,
    this.#spread,
    this.#caution,
    html("div", { class: "map" }, this.#map, legend()),
    this.#shares,
  );

  /** @param {(run: number) => void} open */
  constructor(open) {
    this.open = open;
  }

  /** @param {Summary} summary @param {number} shown the run on the court @param {Geometry} geometry @param {Palette} palette */
  draw(summary, shown, geometry, palette) {
    this.#headline.draw(`Expected points, ${summary.source}`, summary.points, undefined);
    write(this.#spread, summary.spread);
    write(set(this.#caution, { hidden: !summary.caution }), summary.caution);

    const last = (/** @type {number[]} */ [run]) => Number(run === shown); // so that it is drawn on top
    const dots = summary.shots.toSorted((a, b) => last(a) - last(b)).map(([run, x, y, points]) => {
      const dot = svg(
        "circle",
        {
          cx: Math.min(x, MAP_FEET - DOT_FEET),
          cy: y,
          r: DOT_FEET * (run === shown ? 1.5 : 1),
          fill: worthColour(palette, points),
          "data-run": run,
          "aria-current": run === shown && "true",
        },
        svg("title", {}, `Worth ${amount(points, "points")}. Click to watch this run`),
      );
      dot.addEventListener("click", () => this.open(run));
      return dot;
    });
    this.#dots.replaceChildren(...dots);
    const floor = svg("svg", { width: MAP_FEET, height: geometry.width }, ...floorOf(geometry, palette));
    const rimAtTheTop = `matrix(0 1 -1 0 ${geometry.width} 0)`;
    set(this.#map, { viewBox: `0 0 ${geometry.width} ${MAP_FEET}` });
    this.#map.replaceChildren(svg("g", { transform: rimAtTheTop }, floor, this.#dots));

    const rows = () => [...this.#shares.querySelectorAll("button")];
    const focused = rows().findIndex((row) => row.matches(":focus"));
    this.#shares.replaceChildren(
      this.#table("How it ends", summary.finishes, shown),
      this.#table("Who shoots", summary.shooters, shown),
    );
    rows()[focused]?.focus();
  }

  /** @param {string} title @param {Share[]} shares @param {number} shown */
  #table(title, shares, shown) {
    const heading = [title, "Runs", "Points"].map((text) => html("span", {}, text));
    const rows = shares.map(({ name, share, points, runs }) => {
      const row = html(
        "button",
        {
          type: "button",
          class: "share",
          disabled: !runs.length,
          style: `--share:${share}`,
          title: runs.length ? `Watch these ${runs.length} runs: each click plays the next` : null,
          "aria-current": runs.includes(shown) && "true",
        },
        html("span", { class: "name" }, name),
        html("b", {}, amount(share, "probability")),
        html("span", {}, points ? amount(points, "points") : "–"),
      );
      row.addEventListener("click", () => this.open(runs[(runs.indexOf(shown) + 1) % runs.length]));
      row.addEventListener("pointerenter", () => this.#pickOut(runs));
      row.addEventListener("pointerleave", () => this.#pickOut(null));
      return row;
    });
    return html("div", {}, html("div", { class: "heading" }, ...heading), ...rows);
  }

  /** Fade the shots of all other runs. @param {number[] | null} runs */
  #pickOut(runs) {
    for (const dot of this.#dots.children) {
      set(dot, { "data-faded": runs !== null && !runs.includes(Number(dot.getAttribute("data-run"))) });
    }
  }
}
