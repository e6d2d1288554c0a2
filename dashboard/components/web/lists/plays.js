/** Plays from anywhere in the library, as a list that reads like play-by-play, each with its value curve. */

import { onConnectionLost } from "../shared/connection.js";
import { button } from "../shared/controls.js";
import { changeDetector, clamp, html, set, svg, through } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { paletteOf, teamLabel, worthColour } from "../shared/palette.js";
import { SideList } from "./sidelist.js";

/** @import {Host, Kit} from "../shared/types.js" */
/** @import {Palette} from "../shared/palette.js" */
/**
 * @typedef {object} Row
 * @property {number} key tells Python that a click was meant for this row
 * @property {Kit} kit
 * @property {string} when
 * @property {string} text
 * @property {string} figure
 * @property {string} note
 * @property {number[]} curve expected points
 * @property {boolean} missing it cannot be opened
 */

const [WIDTH, HEIGHT] = [52, 18];
const [LOWEST, HIGHEST] = [0.6, 1.5]; // one scale for every curve, so that they compare
const TOOLS = /** @type {const} */ ([
  ["Edit the note", "note", "M4 16h3l9-9-3-3-9 9zM11.5 5.5l3 3"],
  ["Move up", "up", "M5.5 12 10 7.5l4.5 4.5"],
  ["Move down", "down", "M5.5 8 10 12.5 14.5 8"],
  ["Remove from the playlist", "remove", "M5.5 5.5l9 9M14.5 5.5l-9 9"],
]);

/** @param {number[]} curve @param {Palette} palette */
function sparkline(curve, palette) {
  const y = (/** @type {number} */ points) =>
    (1 - clamp((points - LOWEST) / (HIGHEST - LOWEST), 0, 1)) * HEIGHT;
  const points = curve.map((value, index) => [(index / (curve.length - 1)) * WIDTH, y(value)]);
  const drawing = svg("svg", { class: "spark", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" });
  if (!curve.length) return drawing;
  const [cx, cy] = points[points.length - 1];
  drawing.append(
    svg("path", { class: "par", d: `M0 ${y(1)}H${WIDTH}` }),
    svg("path", { d: through(points) }),
    svg("circle", { cx, cy, r: 2.6, fill: worthColour(palette, curve[curve.length - 1]) }),
  );
  return drawing;
}

class Plays {
  #list;
  /** @type {Row[]} */
  #rows = [];
  #isNewContent = changeDetector();
  #isNewTopic = changeDetector();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.#list = new SideList(host);
    this.root = html("nav", { class: "court plays" }, this.#list.element);
    onConnectionLost(() => {
      const { followed, current } = this.host.data;
      if (followed) this.host.report({ action: "resume", index: current, key: this.#rows[current].key });
    }, host.signal);
  }

  update() {
    const { name, rows, unshown, editable, topic, current } = this.host.data;
    if (this.#isNewContent(topic, rows, unshown, editable, paletteOf(this.root)))
      this.#build(JSON.parse(rows), unshown, editable);
    if (this.#isNewTopic(topic)) this.#list.element.scrollTop = 0;
    set(this.root, { "aria-label": name });
    this.#list.mark(current);
  }

  /** @param {Row[]} rows @param {number} unshown @param {boolean} editable */
  #build(rows, unshown, editable) {
    const palette = paletteOf(this.root);
    this.#rows = rows;
    /** @param {string} action @param {number} index */
    const send = (action, index) => this.host.report({ action, index, key: rows[index].key });
    const items = rows.map(({ kit, when, text, figure, note, curve, missing }, index) =>
      html(
        "button",
        { type: "button", class: "found", title: text, "data-play": index, disabled: missing },
        html("small", { class: "name" }, teamLabel("span", palette, kit.colour, kit.abbreviation), ` ${when}`),
        html("b", { title: this.host.data.hint }, figure),
        html("span", { class: "text" }, text),
        sparkline(curve, palette),
        html("small", { class: "remark" }, note),
      ),
    );
    const offered = editable ? TOOLS : [];
    const entries = items.map((item, index) => {
      const tools = offered.map(([name, action, icon]) => button(name, () => send(action, index), { icon }));
      return html("div", { class: "entry" }, item, html("div", { class: "tools" }, ...tools));
    });
    const more = `Show more (${unshown.toLocaleString("en")} left)`;
    const last = unshown ? [button(more, () => send("more", 0), { kind: "more" })] : [];
    this.#list.fill(items, (index) => send("open", index), [...entries, ...last]);
  }
}

export default mounter(Plays);
