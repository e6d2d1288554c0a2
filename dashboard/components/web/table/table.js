/** A table whose rows lead to the plays behind them, with intervals drawn in place. */

import { changeDetector, html, set } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { paletteOf, teamLabel } from "../shared/palette.js";

/** @import {Host} from "../shared/types.js" */
/** @import {Palette} from "../shared/palette.js" */
/**
 * @typedef {{title: string, hint: string, spare: boolean, link: string, kind: "text" | "number" | "figure" | "interval" | "bar"}} Column
 * @typedef {object} Cell Places along a drawing run from 0 to 1.
 * @property {string} text
 * @property {number | null} order to sort by, where the text will not do
 * @property {string} colour a team's
 * @property {string} margin its interval, as in "±1.2"
 * @property {number[]} places the reference line, the value, then an interval's ends
 * @typedef {{columns: Column[], rows: Cell[][]}} Content
 */

/** These fill a screen, and are painted before the hundreds beneath them are built. */
const FIRST_ROWS = 40;

/** @param {number} from @param {number} to */
const span = (from, to) => `left:${Math.min(from, to) * 100}%;width:${Math.abs(to - from) * 100}%`;

/** @param {Cell} cell @param {Column} column @param {Palette} palette */
function drawn({ text, colour, places, margin }, { kind }, palette) {
  if (colour) return teamLabel("span", palette, colour, text);
  if (margin) return html("span", {}, text, html("small", {}, margin));
  if (!places.length) return text;
  const [reference, value, low, high] = places;
  const style = `--tone:${palette.worth[value >= reference ? 2 : 0]}`;
  const marks =
    kind === "bar" ? { bar: span(reference, value) } : { whisker: span(low, high), dot: span(value, value) };
  const parts = Object.entries({ reference: span(reference, reference), ...marks });
  return html(
    "div",
    { class: "track", style },
    ...parts.map(([name, style]) => html("i", { class: name, style })),
  );
}

/**
 * Up and down go from row to row. Left and right go between a row and those of its figures that have plays
 * of their own.
 * @param {HTMLElement} line @param {KeyboardEvent} event
 */
function moveFocus(line, event) {
  const stops = [line, ...line.querySelectorAll("td")].filter((stop) => stop.matches("tr, [data-link]"));
  const at = stops.findIndex((stop) => stop === event.target);
  const next = {
    ArrowUp: line.previousElementSibling,
    ArrowDown: line.nextElementSibling,
    ArrowLeft: stops[at - 1],
    ArrowRight: stops[at + 1],
  }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

class Table {
  root = html("div", { class: "court table" });
  /** A column's title, and "up" or "down". @type {string[]} */
  #sort = [];
  #isNew = changeDetector();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  update() {
    const { data, isHeard } = this.host;
    if (data.sort && isHeard) this.#sort = data.sort;
    if (!this.#isNew(data.content, paletteOf(this.root), `${this.#sort}`)) return;
    set(this.root, { style: `max-height:${data.height}` });
    this.#draw(JSON.parse(data.content));
  }

  /** @param {Column} column */
  #sortBy({ title, kind }) {
    const isUp = this.#sort[0] === title ? this.#sort[1] === "down" : kind === "text";
    this.#sort = [title, isUp ? "up" : "down"];
    this.host.report({ sort: this.#sort });
    this.update();
  }

  /** @param {Content} content */
  #draw({ columns, rows }) {
    const by = columns.findIndex(({ title }) => title === this.#sort[0]);
    const sign = this.#sort[1] === "up" ? 1 : -1;
    const palette = paletteOf(this.root);
    const order = [...rows.keys()];
    if (by >= 0) {
      order.sort((first, second) => {
        const [a, b] = [rows[first][by], rows[second][by]];
        return (
          sign * (a.order === null || b.order === null ? a.text.localeCompare(b.text) : a.order - b.order)
        );
      });
    }
    const heads = columns.map(({ title, hint, kind, spare }, column) => {
      const sort = column !== by ? null : sign > 0 ? "ascending" : "descending";
      const head = html(
        "th",
        { class: kind, "data-spare": spare, title: hint || null, "aria-sort": sort, tabindex: 0 },
        title,
      );
      head.addEventListener("click", () => this.#sortBy(columns[column]));
      head.addEventListener("keydown", ({ key }) => key === "Enter" && head.click());
      return head;
    });
    /** @param {number} index */
    const lineOf = (index) => {
      const cells = columns.map((column, at) =>
        html(
          "td",
          { class: column.kind, "data-spare": column.spare, "data-link": column.link || null, tabindex: -1 },
          drawn(rows[index][at], column, palette),
        ),
      );
      const line = html("tr", { tabindex: 0, title: "See the plays", "data-row": index }, ...cells);
      /** @param {Event} event */
      const pick = ({ target }) => {
        const column = cells.findIndex((cell) => target instanceof Node && cell.contains(target));
        this.host.report({ pick: [index, Math.max(column, 0)] });
      };
      line.addEventListener("click", pick);
      line.addEventListener("keydown", (event) =>
        event.key === "Enter" ? pick(event) : moveFocus(line, event),
      );
      return line;
    };
    const head = html("thead", {}, html("tr", {}, ...heads));
    const body = html("tbody", {}, ...order.slice(0, FIRST_ROWS).map(lineOf));
    requestAnimationFrame(() => setTimeout(() => body.append(...order.slice(FIRST_ROWS).map(lineOf))));
    const focused = [...this.root.querySelectorAll("th")].findIndex((old) => old.matches(":focus"));
    this.root.replaceChildren(html("table", { "aria-label": this.host.data.name }, head, body));
    heads[focused]?.focus({ preventScroll: true });
  }
}

export default mounter(Table);
