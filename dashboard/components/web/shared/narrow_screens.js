/** What a tap must also do on a narrow screen, where its result would otherwise be out of sight. */

/** Replay's panels are under the court, and their switch is a bar at the foot. @param {MouseEvent} click */
export function revealPanel({ target }) {
  const bar = /** @type {Element} */ (target).closest(".st-key-panel_bar");
  if (!bar || getComputedStyle(bar).position !== "fixed") return;
  bar.closest(".st-key-replay_beside")?.scrollIntoView({ behavior: "smooth" });
}

/** Streamlit leaves a phone's menu open over the page that was chosen in it. @param {MouseEvent} click */
export function revealPage({ target }) {
  if (!(/** @type {Element} */ (target).closest("[data-testid=stSidebarNavLink]"))) return;
  const close = document.querySelector("[data-testid=stSidebarCollapseButton] button");
  if (close instanceof HTMLElement) close.click();
}
