/** A scrolling list of plays beside the court, which keeps the one on the court in view. */

import { clamp, html, set } from "../shared/dom.js";

/** How many rows each key moves the focus by. @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -8, PageDown: 8, Home: -Infinity, End: Infinity };

export class SideList {
  element = html("div", { class: "list" });
  /** @type {HTMLElement[]} */
  items = [];
  #current = -1;
  #watcher = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));

  /** @param {import("../shared/types.js").Host} host */
  constructor(host) {
    this.column = host.parentElement.host.closest(".st-key-replay_beside");
    for (const part of this.column ? [this.column, ...this.column.children] : []) this.#watcher.observe(part);
    host.signal.addEventListener("abort", () => this.#watcher.disconnect());
    this.element.addEventListener("keydown", (event) => this.#walk(event));
  }

  /** Move the focus from row to row; Enter opens one. @param {KeyboardEvent} event */
  #walk(event) {
    const rows = this.items.filter((item) => !item.hasAttribute("disabled"));
    const from = rows.indexOf(/** @type {HTMLElement} */ (event.target));
    if (from < 0 || !(event.key in STEPS)) return;
    event.preventDefault();
    rows[clamp(from + STEPS[event.key], 0, rows.length - 1)].focus();
  }

  /** End level with the court, however much stands above the list in its column. */
  #fit() {
    const above = this.element.getBoundingClientRect().top - (this.column?.getBoundingClientRect().top ?? 0);
    this.element.style.setProperty("--above", `${Math.max(above, 0)}px`);
  }

  /** @param {HTMLElement[]} items @param {(index: number) => void} onPick @param {HTMLElement[]} rows holding them */
  fill(items, onPick, rows = items) {
    [this.items, this.#current] = [items, -1];
    items.forEach((item, index) => {
      item.addEventListener("click", ({ detail: clicks }) => {
        this.mark(index);
        onPick(index);
        if (clicks) item.blur(); // Space goes on meaning play and pause; a keyboard keeps its place
        // On a tablet the list is beneath the court, which may have scrolled away.
        this.column?.closest("[data-testid=stMain]")?.scrollTo({ top: 0, behavior: "smooth" });
      });
    });
    this.element.replaceChildren(...rows);
  }

  /** Where items are kept out of the tab order, the current one joins it. @param {number} index */
  mark(index) {
    if (index === this.#current) return;
    const [list, old, item] = [this.element, this.items[this.#current], this.items[index]];
    this.#current = index;
    if (old) set(old, { "aria-current": null, tabindex: old.hasAttribute("tabindex") && -1 });
    if (!item) return;
    set(item, { "aria-current": "true", tabindex: item.hasAttribute("tabindex") && 0 });
    const top = item.offsetTop - list.scrollTop;
    if (top < 0 || top + item.offsetHeight > list.clientHeight)
      list.scrollTop = item.offsetTop - list.clientHeight / 3;
  }
}
