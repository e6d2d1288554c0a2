/** Finds a moment to run the page again that cuts into nothing the viewer is doing. */

const QUIET_MS = 1500; // since the last key, or a press that has ended
const POLL_MS = 200;

let pressed = false;
let activeAt = -QUIET_MS;
/** @type {number | undefined} */
let timer;

addEventListener("keydown", () => (activeAt = performance.now()), true);
addEventListener("pointerdown", () => (pressed = true), true);
// A release outside the window or under a menu fires no event, so check on the next move.
for (const name of /** @type {const} */ (["pointerup", "pointercancel", "pointermove"])) {
  addEventListener(
    name,
    (event) => {
      if (!pressed || event.buttons) return;
      pressed = false;
      activeAt = performance.now();
    },
    true,
  );
}

function isBusy() {
  const running = document.querySelector("[data-test-script-state=running]");
  const dialog = document.querySelector("[data-testid=stDialog]"); // a run of the page would close it
  return pressed || running || dialog || performance.now() - activeAt < QUIET_MS;
}

/** Call `action` as soon as the viewer is idle, in place of any that still waits. @param {() => void} action */
export function whenIdle(action) {
  clearTimeout(timer);
  if (isBusy()) timer = setTimeout(() => whenIdle(action), POLL_MS);
  else action();
}
