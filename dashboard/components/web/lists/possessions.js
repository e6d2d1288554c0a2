/** A game's possessions as a list that reads like play-by-play. */

import { segments } from "../shared/controls.js";
import { changeDetector, html, set } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { paletteOf, teamLabel } from "../shared/palette.js";
import { SideList } from "./sidelist.js";

/** @import {Host, Kit} from "../shared/types.js" */
/** @typedef {{period: string, clock: string, kit: Kit, title: string, story: string, scripted: boolean, points: number | null}} Row */

class Possessions {
  #periods = html("div");
  #list;
  #isNew = changeDetector();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.#list = new SideList(host);
    this.root = html(
      "nav",
      { class: "court possessions", "aria-label": "Possessions" },
      this.#periods,
      this.#list.element,
    );
  }

  update() {
    const { rows, current } = this.host.data;
    if (this.#isNew(rows, paletteOf(this.root))) this.#build(JSON.parse(rows));
    this.#list.mark(current);
  }

  /** @param {Row[]} rows */
  #build(rows) {
    const palette = paletteOf(this.root);
    const items = rows.map(({ period, clock, kit, title, story, scripted, points }, index) => {
      return html(
        "button",
        { type: "button", class: "possession", title, tabindex: -1, "data-possession": index },
        teamLabel("small", palette, kit.colour, kit.abbreviation),
        html("small", {}, `${period} ${clock}`),
        html("b", { "data-scored": Boolean(points) }, points === null ? "?" : points ? `+${points}` : "0"),
        html("span", { class: "told" }, ...(scripted ? [title, html("br"), html("small", {}, story)] : [story])),
      );
    });
    this.#list.fill(items, (index) => this.host.report(index));

    const periods = [...new Set(rows.map((row) => row.period))];
    /** @param {string} period */
    const first = (period) => items[rows.findIndex((row) => row.period === period)];
    const jumps = segments(
      "Period",
      periods.map((period) => [period, period, `Go to ${period}`]),
      (period) => (this.#list.element.scrollTop = first(period).offsetTop),
    );
    this.#list.element.onscroll = () => {
      jumps.show(
        `${periods.findLast((period) => first(period).offsetTop <= this.#list.element.scrollTop + 1)}`,
      );
    };
    jumps.show(periods[0]);
    set(this.#periods, { hidden: periods.length < 2 }).replaceChildren(jumps.element);
  }
}

export default mounter(Possessions);
