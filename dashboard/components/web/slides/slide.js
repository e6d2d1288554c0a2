/** One figure, drawn at its own size and scaled to fit, with its buttons. */

import { html } from "../shared/dom.js";
import { download, draw } from "./plotly.js";

/** @typedef {import("./plotly.js").Figure} Figure */
/** @typedef {{ name: string, across: number, down: number }} Click */
/** @typedef {{ flip: () => void, present: (slide: Slide) => void, click: (click: Click) => void }} Actions */

const MARKUP = `
  <div class="slide-frame"><div class="slide-page"><div class="slide-plot" role="img"></div><div></div></div></div>
  <div class="slide-tools">
    <button data-do="present" title="Arrow keys or a swipe turn the slides, and Esc leaves">Present</button>
    <button data-do="png" title="Download as a picture">PNG</button>
    <button data-do="svg" title="Download with lines and text that can be edited">SVG</button>
    <button data-do="flip" title="The colours of the slides and their downloads"></button>
  </div>`;

export class Slide {
  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    this.element = html("figure", { class: "slide", "data-testid": "slide" });
    this.element.innerHTML = MARKUP;
    this.source = "";
    this.dark = false;
    this.width = 1;
    this.part("[data-do=present]").onclick = () => actions.present(this);
    this.part("[data-do=png]").onclick = () => this.save("png");
    this.part("[data-do=svg]").onclick = () => this.save("svg");
    this.part("[data-do=flip]").onclick = actions.flip;
    this.watcher = new ResizeObserver(() => this.fit());
    this.watcher.observe(this.part(".slide-frame"));
  }

  /** @param {string} selector */
  part(selector) {
    return /** @type {HTMLElement} */ (this.element.querySelector(selector));
  }

  fit() {
    this.part(".slide-page").style.transform = `scale(${this.part(".slide-frame").clientWidth / this.width})`;
  }

  /** @param {string} source The figure as JSON. @param {boolean} dark @param {boolean} clickable */
  async show(source, dark, clickable) {
    if (source === this.source) return;
    Object.assign(this, { source, dark });
    /** @type {Figure} */
    const figure = JSON.parse(source);
    const { width, height, paper_bgcolor, meta } = figure.layout;
    this.width = width;
    this.element.style.setProperty("--aspect", String(width / height));
    this.element.style.setProperty("--paper", paper_bgcolor);
    this.part("[data-do=flip]").textContent = dark ? "Light" : "Dark";
    this.part(".slide-plot").ariaLabel = meta?.title ?? "Figure";
    this.part(".slide-plot + div").replaceChildren(
      ...(clickable ? (meta?.links ?? []) : []).map(this.link, this),
    );
    this.fit();
    await draw(this.part(".slide-plot"), figure);
  }

  /** @param {import("./plotly.js").Link} link */
  link({ box: [left, top, width, height], name }) {
    const style = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    const button = html("button", { class: "slide-link", "aria-label": name, style });
    button.onclick = (event) => {
      const box = button.getBoundingClientRect();
      const byKeyboard = event.detail === 0;
      this.actions.click({
        name,
        across: byKeyboard ? 0.5 : (event.clientX - box.left) / box.width,
        down: byKeyboard ? 0.5 : (event.clientY - box.top) / box.height,
      });
    };
    return button;
  }

  /** @param {"png" | "svg"} format */
  save(format) {
    /** @type {Figure} */
    const figure = JSON.parse(this.source);
    const words = `qball ${figure.layout.meta?.title ?? "figure"} ${this.dark ? "dark" : "light"}`;
    return download(figure, format, words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-"));
  }

  remove() {
    this.watcher.disconnect();
    this.element.remove();
  }
}
