/** Buttons and switches. */

import { html, set, svg } from "./dom.js";

/** Strokes on a 20 x 20 grid. */
export const ICONS = {
  play: "M6.5 4.5v11l9-5.5z",
  pause: "M7 5v10M13 5v10",
  back: "M12 5.5 7.5 10l4.5 4.5",
  forward: "M8 5.5l4.5 4.5L8 14.5",
  previous: "M5.5 5v10M15 5.5v9L8.5 10z",
  next: "M14.5 5v10M5 5.5v9l6.5-4.5z",
  undo: "M7.5 4.5 4 8l3.5 3.5M4 8h8a3.75 3.75 0 0 1 0 7.5H9",
  redo: "M12.5 4.5 16 8l-3.5 3.5M16 8H8a3.75 3.75 0 0 0 0 7.5h3",
  download: "M10 4v8M6.5 9l3.5 3.5L13.5 9M4.5 16h11",
};

/** @param {string} path */
export const icon = (path) =>
  svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: path }));

/**
 * @param {string} name @param {() => void} onClick
 * @param {{icon?: string, text?: string, hint?: string, kind?: string}} look With an icon, it shows only `text`.
 */
export function button(name, onClick, look = {}) {
  const face = look.icon ? [icon(look.icon), look.text ?? ""] : [name];
  const attributes = {
    type: "button",
    "aria-label": name,
    title: look.hint ?? name,
    class: look.kind ?? null,
  };
  const element = html("button", attributes, ...face);
  element.addEventListener("click", onClick);
  // A click leaves the focus alone, so that the space bar goes on meaning play and pause.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  return element;
}

/** @param {Element} element @param {boolean} pressed */
export const press = (element, pressed) => set(element, { "aria-pressed": String(pressed) });

/**
 * One of a few choices.
 * @template {string} T
 * @param {string} name @param {[T, string, string][]} choices value, text and hint @param {(value: T) => void} onPick
 */
export function segments(name, choices, onPick) {
  const buttons = choices.map(([value, text, hint]) => button(text, () => onPick(value), { hint }));
  return {
    element: html("div", { class: "segments", role: "group", "aria-label": name }, ...buttons),
    /** @param {T} picked */
    show: (picked) => buttons.forEach((element, index) => press(element, choices[index][0] === picked)),
  };
}
