/** A page's slides: their colours, and presenting them with nothing else on screen. */

import { Slide } from "./slide.js";

/** @typedef {{ figures: string[], lightToDark: Record<string, string>, clickable: boolean }} Data */
/** @typedef {{ parentElement: HTMLElement, data: Data, setTriggerValue: (name: string, value: unknown) => void }} Component */

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
/** @type {WeakMap<HTMLElement, Deck>} */
const decks = new WeakMap();
let flipped = false; // the slides have the other theme than the page; kept from page to page

document.head.append(
  Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: new URL("slides.css", import.meta.url).href,
  }),
);

/** Streamlit calls this whenever the data or the theme changes. @param {Component} component */
export function show(component) {
  const deck = decks.get(component.parentElement) ?? new Deck(component);
  decks.set(component.parentElement, deck);
  deck.component = component;
  deck.draw();
}

function painted() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

class Deck {
  /** @param {Component} component */
  constructor(component) {
    this.component = component;
    this.element = component.parentElement.appendChild(document.createElement("div"));
    this.element.className = "deck";
    this.element.tabIndex = -1;
    /** @type {Slide[]} */
    this.slides = [];
    /** The index of the slide being presented. @type {number | null} */
    this.presented = new URLSearchParams(location.search).has("present") ? 0 : null;
    this.draws = 0;
    this.element.onkeydown = (event) => this.press(event);
    this.element.onfullscreenchange = () => document.fullscreenElement || this.present(null);
    // A change of theme reaches the deck as a change of its text colour, which has a transition for this.
    this.element.ontransitionend = (event) => event.target === this.element && this.draw();
  }

  async draw() {
    const { figures, lightToDark, clickable } = this.component.data;
    const turn = ++this.draws;
    this.element.dataset.state = "drawing";
    for (const slide of this.slides.splice(figures.length)) slide.remove();
    while (this.slides.length < figures.length) this.add();
    this.present(this.presented);
    const [red] = getComputedStyle(this.element).color.match(/\d+/) ?? [];
    const dark = Number(red) > 128 !== flipped;
    for (const [index, light] of figures.entries()) {
      const source = dark
        ? light.replace(/#[0-9a-f]{6}|rgba\([\d,.]+\)/g, (c) => lightToDark[c] ?? c)
        : light;
      await this.slides[index].show(source, dark, clickable);
      await painted(); // so that the top slide never waits for those beneath it
      if (turn !== this.draws) return;
    }
    this.element.dataset.state = "drawn";
  }

  add() {
    const slide = new Slide({
      click: (click) => this.component.setTriggerValue("click", click),
      flip: () => {
        flipped = !flipped;
        this.draw();
      },
      present: (chosen) => {
        this.present(this.slides.indexOf(chosen));
        // Where a browser refuses the full screen, the slide still fills the window.
        this.element.requestFullscreen?.().catch(() => {});
      },
    });
    this.slides.push(slide);
    this.element.append(slide.element);
  }

  /** @param {number | null} index */
  present(index) {
    this.presented = index === null ? null : Math.max(0, Math.min(index, this.slides.length - 1));
    this.element.classList.toggle("presenting", index !== null);
    this.slides.forEach((slide, at) => slide.element.classList.toggle("current", at === this.presented));
    if (index !== null) this.element.focus();
    else if (document.fullscreenElement === this.element) document.exitFullscreen();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (this.presented === null || !(event.key in STEPS || event.key === "Escape")) return;
    event.preventDefault();
    this.present(event.key === "Escape" ? null : this.presented + STEPS[event.key]);
  }
}
