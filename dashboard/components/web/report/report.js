/** Shows a report that Python has written as HTML, and follows its links without reloading the app. */

import { changeDetector, html } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { paletteOf } from "../shared/palette.js";

/** @import {Host} from "../shared/types.js" */

/** The link that was last followed, so that Back returns to it. @type {{from: string, index: number, top: number} | null} */
let departure = null;

class Report {
  #style = html("style");
  #body = html("div");
  root = html("div", { style: "color:var(--st-text-color)" }, this.#style, this.#body);
  #isNew = changeDetector();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.root.addEventListener("click", (event) => this.#follow(event));
  }

  update() {
    const { data } = this.host;
    this.root.style.colorScheme = paletteOf(this.root).dark ? "dark" : "light";
    if (!this.#isNew(data.html)) return;
    this.#style.textContent = data.style;
    this.#body.innerHTML = data.html; // from a template that escapes all text: see qball/figures/report
    requestAnimationFrame(() => this.#returnToLink());
  }

  /** @param {MouseEvent} event */
  #follow(event) {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const address = link.getAttribute("href") ?? "";
    if (address.startsWith("#")) {
      this.root.querySelector(address)?.scrollIntoView();
      /** @type {HTMLElement | null} */ (this.root.querySelector(`${address} h2`))?.focus({ preventScroll: true });
      return;
    }
    const index = [...this.root.querySelectorAll("a")].indexOf(link);
    departure = { from: this.host.data.name, index, top: link.getBoundingClientRect().top };
    history.pushState({}, "", address);
    dispatchEvent(new PopStateEvent("popstate")); // Streamlit then opens that page, as it does on Back
  }

  #returnToLink() {
    const link = departure?.from === this.host.data.name && this.root.querySelectorAll("a")[departure?.index ?? 0];
    if (link && departure) {
      document.querySelector("[data-testid=stMain]")?.scrollBy(0, link.getBoundingClientRect().top - departure.top);
      link.focus({ preventScroll: true });
    }
    departure = null;
  }
}

export default mounter(Report);
