/** A game's possessions as a list that reads like play-by-play. */

import { segments } from "./controls.js";
import { html, set } from "./dom.js";
import { fitBesideCourt } from "./fitting.js";
import { mounter } from "./mount.js";
import { paletteOf, teamColour } from "./palette.js";
import { clockText, periodName } from "./words.js";

/** @import {Host, Kit} from "./types.js" */
/** @typedef {{period: number, clock: number, kit: Kit, text: string, points: number | null}} Row */

class Possessions {
  #periods = html("div");
  #list = html("div", { class: "list" });
  root = html("nav", { class: "court possessions", "aria-label": "Possessions" }, this.#periods, this.#list);
  /** @type {HTMLElement[]} */
  #items = [];
  /** @type {unknown[]} */
  #builtFor = [];
  #current = -1;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.dispose = fitBesideCourt(host, this.#list);
  }

  /** @param {Host} host */
  update(host) {
    this.host = host;
    const inputs = [host.data.rows, paletteOf(this.root)];
    if (inputs.some((input, index) => input !== this.#builtFor[index]))
      this.#build(JSON.parse(host.data.rows));
    this.#builtFor = inputs;
    this.#mark(host.data.current);
  }

  /** @param {Row[]} rows */
  #build(rows) {
    const palette = paletteOf(this.root);
    this.#current = -1;
    this.#items = rows.map(({ period, clock, kit, text, points }, index) => {
      const item = html(
        "button",
        { type: "button", class: "possession", title: text, tabindex: -1, "data-possession": index },
        html(
          "small",
          { class: "team attacks", style: `--team:${teamColour(palette, kit.colour)}` },
          kit.abbreviation,
        ),
        html("small", {}, `${periodName(period)} ${clockText(clock)}`),
        html("b", { "data-scored": Boolean(points) }, points === null ? "?" : points ? `+${points}` : "0"),
        html("span", { class: "name" }, text),
      );
      item.addEventListener("click", () => {
        this.#mark(index);
        this.host.setTriggerValue("pick", index);
        item.blur(); // the space bar goes on meaning play and pause
      });
      return item;
    });
    this.#list.replaceChildren(...this.#items);

    const periods = [...new Set(rows.map((row) => row.period))];
    /** @param {number} period */
    const first = (period) => this.#items[rows.findIndex((row) => row.period === period)];
    const jumps = segments(
      "Period",
      periods.map((period) => [`${period}`, periodName(period), `Go to ${periodName(period)}`]),
      (period) => (this.#list.scrollTop = first(Number(period)).offsetTop),
    );
    this.#list.onscroll = () => {
      jumps.show(`${periods.findLast((period) => first(period).offsetTop <= this.#list.scrollTop + 1)}`);
    };
    jumps.show(`${periods[0]}`);
    set(this.#periods, { hidden: periods.length < 2 }).replaceChildren(jumps.element);
  }

  /** @param {number} index */
  #mark(index) {
    const [list, item] = [this.#list, this.#items[index]];
    if (index === this.#current || !item) return;
    if (this.#items[this.#current]) set(this.#items[this.#current], { "aria-current": null, tabindex: -1 });
    this.#current = index;
    const top = set(item, { "aria-current": "true", tabindex: 0 }).offsetTop - list.scrollTop;
    if (top < 0 || top + item.offsetHeight > list.clientHeight)
      list.scrollTop = item.offsetTop - list.clientHeight / 3;
  }
}

export default mounter(Possessions);
