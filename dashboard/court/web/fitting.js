/** A list beside the court ends level with it, however much stands above the list in its column. */

/** @param {import("./types.js").Host} host @param {HTMLElement} list @returns {() => void} to stop */
export function fitBesideCourt(host, list) {
  const column = host.parentElement.host.closest(".st-key-replay_beside");
  if (!column) return () => {};
  const measure = () => {
    const above = list.getBoundingClientRect().top - column.getBoundingClientRect().top;
    list.style.setProperty("--above", `${Math.max(above, 0)}px`);
  };
  const watcher = new ResizeObserver(() => requestAnimationFrame(measure));
  for (const element of [column, ...column.children]) watcher.observe(element);
  return () => watcher.disconnect();
}
