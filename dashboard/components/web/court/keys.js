/** The replay answers the keyboard wherever the focus is, unless something there has its own use for keys. */

/** @import {Court} from "./court.js" */

const OWN_KEYS =
  "input:not([data-testid=timeline]), textarea, select, canvas, [contenteditable], [role=listbox], [role=menu], [role=dialog], [role=tablist], [role=slider]";
const PANEL_BUTTONS = ":is([data-testid=stButtonGroup], [data-testid=stButton]) button";

/** Take the keyboard back from whichever of the page's own fields had it. */
export function takeKeys() {
  const { activeElement } = document;
  if (activeElement instanceof HTMLElement && !activeElement.shadowRoot) activeElement.blur();
}

/** @param {Pick<Court, "root" | "host">} court @param {(event: KeyboardEvent) => boolean} onKey says whether it used the key */
export function listenForKeys({ root, host: { signal } }, onKey) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const target = /** @type {Element} */ (event.composedPath()[0]);
    const activates = event.key === " " && target.matches(":is(button, a, summary):focus-visible");
    if (target.closest(OWN_KEYS) || activates || event.defaultPrevented) return;
    if (onKey(event)) event.preventDefault();
  };
  document.addEventListener("keydown", listener, { signal });
  root.addEventListener("pointerdown", takeKeys);
  /** A button that was clicked would go on answering Space and the arrows itself. @param {MouseEvent} click */
  const release = ({ target, detail }) => {
    const clicked = detail > 0 && /** @type {Element} */ (target).closest(PANEL_BUTTONS);
    if (clicked instanceof HTMLElement) setTimeout(() => clicked.blur());
  };
  document.addEventListener("click", release, { capture: true, signal });
}
