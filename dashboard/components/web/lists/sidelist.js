/** A scrolling list of plays beside the court, which keeps the one on the court in view. */

import { html, set } from "../shared/dom.js";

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
      item.addEventListener("click", () => {
        this.mark(index);
        onPick(index);
        item.blur(); // the space bar goes on meaning play and pause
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
