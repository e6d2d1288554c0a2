/** A page's slides: their colours, and presenting them with nothing else on screen. */

import { html } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { paletteOf } from "../shared/palette.js";
import { Slide } from "./slide.js";

/** @import {Host} from "../shared/types.js" */

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
/** Null follows the page. It is kept from page to page. @type {"light" | "dark" | null} */
let theme = null;

function painted() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

class Deck {
  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.root = html("div", { class: "deck", tabindex: -1 });
    /** @type {Slide[]} */
    this.slides = [];
    /** The index of the slide being presented. @type {number | null} */
    this.presented = null;
    this.draws = 0;
    this.root.onkeydown = (event) => this.press(event);
    this.root.onfullscreenchange = () => document.fullscreenElement || this.turnTo(null);
    // A change of theme reaches the deck as a change of its text colour, which has a transition for this.
    this.root.ontransitionend = (event) => event.target === this.root && this.draw();
  }

  update() {
    const { view } = this.host.data;
    if (view && this.host.isHeard) {
      this.presented = view.present ? view.present - 1 : null;
      theme = view.theme ?? theme;
      if (theme !== view.theme) this.report();
    }
    this.draw();
  }

  report() {
    this.host.report({ view: { theme, present: this.presented === null ? 0 : this.presented + 1 } });
  }

  get pageTheme() {
    return paletteOf(this.root).dark ? "dark" : "light";
  }

  async draw() {
    const { figures, lightToDark, clickable } = this.host.data;
    const turn = ++this.draws;
    this.root.dataset.state = "drawing";
    for (const slide of this.slides.splice(figures.length)) slide.remove();
    while (this.slides.length < figures.length) this.add();
    this.present(this.presented);
    const dark = (theme ?? this.pageTheme) === "dark";
    for (const [index, light] of figures.entries()) {
      const source = dark
        ? light.replace(/#[0-9a-f]{6}|rgba\([\d,.]+\)/g, (/** @type {string} */ colour) => lightToDark[colour] ?? colour)
        : light;
      await this.slides[index].show(source, dark, clickable);
      await painted(); // so that the top slide never waits for those beneath it
      if (turn !== this.draws) return;
    }
    this.root.dataset.state = "drawn";
  }

  add() {
    const slide = new Slide({
      click: (click) => this.host.report({ click }),
      flip: () => {
        const next = (theme ?? this.pageTheme) === "dark" ? "light" : "dark";
        theme = next === this.pageTheme ? null : next;
        this.report();
        this.draw();
      },
      present: (chosen) => {
        this.turnTo(this.slides.indexOf(chosen));
        // Where a browser refuses the full screen, the slide still fills the window.
        this.root.requestFullscreen?.().catch(() => {});
      },
    });
    this.slides.push(slide);
    this.root.append(slide.element);
  }

  /** @param {number | null} index */
  present(index) {
    this.presented = index === null ? null : Math.max(0, Math.min(index, this.slides.length - 1));
    this.root.classList.toggle("presenting", index !== null);
    this.slides.forEach((slide, at) => slide.element.classList.toggle("current", at === this.presented));
    if (index !== null) this.root.focus();
    else if (document.fullscreenElement === this.root) document.exitFullscreen();
  }

  /** @param {number | null} index */
  turnTo(index) {
    const before = this.presented;
    this.present(index);
    if (this.presented !== before) this.report();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (this.presented === null || !(event.key in STEPS || event.key === "Escape")) return;
    event.preventDefault();
    this.turnTo(event.key === "Escape" ? null : this.presented + STEPS[event.key]);
  }
}

export default mounter(Deck);
