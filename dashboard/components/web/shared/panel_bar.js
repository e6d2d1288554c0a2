/** On a narrow screen Replay's panels are under the court, and their switch is a bar at the window's foot. */

/** A tap on the bar scrolls to the panel, which would otherwise change out of sight. @param {MouseEvent} click */
export function revealPanel({ target }) {
  const bar = /** @type {Element} */ (target).closest(".st-key-panel_bar");
  const column = bar?.closest(".st-key-replay_beside");
  if (bar && column && getComputedStyle(bar).position === "fixed") column.scrollIntoView({ behavior: "smooth" });
}
