/** A page's slides: their colours, and presenting them with nothing else on screen. */

import { html } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { paletteOf } from "../shared/palette.js";
import { Slide } from "./slide.js";

/** @import {Host} from "../shared/types.js" */

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
const SWIPE_PIXELS = 60;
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
    this.remote = this.buildRemote();
    this.root.append(this.remote);
    // On the document, because Tab can take the focus out of the deck. Captured, so that Esc leaves a dialog open.
    const { signal } = host;
    document.addEventListener("keydown", (event) => this.press(event), { capture: true, signal });
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.turnTo(null), { signal });
    this.followSwipes();
    // A change of theme reaches the deck as a change of its text colour, which has a transition for this.
    this.root.ontransitionend = (event) => event.target === this.root && this.draw();
  }

  /** The buttons of a presenter who has no keyboard. */
  buildRemote() {
    /** @type {[string, string, () => void][]} */
    const actions = [
      ["Previous slide", "‹", () => this.step(-1)],
      ["Next slide", "›", () => this.step(1)],
      ["Stop presenting", "×", () => this.turnTo(null)],
    ];
    const buttons = actions.map(([name, face, onclick]) =>
      Object.assign(html("button", { type: "button", "aria-label": name, title: name }, face), { onclick }),
    );
    return html("div", { class: "slide-remote" }, ...buttons);
  }

  followSwipes() {
    let start = 0;
    this.root.onpointerdown = ({ clientX }) => void (start = clientX);
    this.root.onpointerup = ({ clientX, pointerType }) => {
      if (pointerType !== "mouse" && Math.abs(start - clientX) > SWIPE_PIXELS) this.step(Math.sign(start - clientX));
    };
    this.root.onpointermove = () => {
      if (this.presented === null) return;
      for (const earlier of this.remote.getAnimations()) earlier.cancel();
      this.remote.animate([{ opacity: 1, offset: 0 }, { opacity: 1, offset: 0.8 }], 2500);
    };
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
    const wanted = this.presented;
    this.present(wanted);
    if (this.presented !== wanted) this.report();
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
        document.documentElement.requestFullscreen?.().catch(() => {});
      },
    });
    this.slides.push(slide);
    this.remote.before(slide.element);
  }

  /** @param {number | null} index */
  present(index) {
    this.presented = index === null ? null : Math.max(0, Math.min(index, this.slides.length - 1));
    this.root.classList.toggle("presenting", index !== null);
    this.slides.forEach((slide, at) => slide.element.classList.toggle("current", at === this.presented));
    if (index !== null && !this.root.contains(document.activeElement)) this.root.focus();
  }

  /** @param {number | null} index */
  turnTo(index) {
    const before = this.presented;
    this.present(index);
    if (this.presented === before) return;
    this.report();
    if (index === null && document.fullscreenElement) document.exitFullscreen();
  }

  /** Past the last slide comes the page's next topic, if it has one. @param {number} way 1 or -1 */
  step(way) {
    if (this.presented === null) return;
    if (this.slides[this.presented + way]) this.turnTo(this.presented + way);
    else if (this.host.data.ways.includes(way)) this.host.report({ turn: way, topic: this.host.data.topic });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (this.presented === null || !(event.key in STEPS || event.key === "Escape")) return;
    if (event.key === " " && this.remote.querySelector(":focus-visible")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") this.turnTo(null);
    else this.step(STEPS[event.key]);
  }
}

export default mounter(Deck);
