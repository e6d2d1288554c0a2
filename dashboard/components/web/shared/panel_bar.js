/** On a narrow screen Replay's panels are under the court, and their switch is a bar at the window's foot. */

/**
 * A tap on the bar scrolls to the panel, which would otherwise change out of sight.
 * @param {MouseEvent} click
 */
export function revealPanel({ target }) {
  const bar = /** @type {Element} */ (target).closest(".st-key-panel_bar");
  if (!bar || getComputedStyle(bar).position !== "fixed") return;
  bar.closest(".st-key-replay_beside")?.scrollIntoView({ behavior: "smooth" });
}
