/**
 * The page's link to the server. Streamlit drops whatever is sent while it is down, and after a restart also
 * the first thing sent, since the new session has no callbacks until the page has run once.
 * So this runs the page once on every reconnection, and holds the components' reports until it has.
 * It reports a reconnection as it does Back and Forward: as a new visit to the address (see `address.py`).
 */

import { html, set, write } from "./dom.js";
import { revealPage, revealPanel } from "./narrow_screens.js";

/** @import {StreamlitHost} from "./types.js" */

const NOTICES = {
  up: "",
  down: "Q-Ball is not answering. Keep this page open: it will catch up when the server is back.",
  resuming: "Q-Ball is back. Catching up…",
};

const app = /** @type {HTMLElement} */ (document.querySelector("[data-testid=stApp]"));
const notice = html("div", { class: "connection-notice", role: "status" });
const losses = new EventTarget();
/** @type {keyof NOTICES} */
let status = "up";
/** @type {StreamlitHost | null} */
let host = null;
let visit = 0;
/** Streamlit disables its fields meanwhile, which takes their focus. @type {Element | null} */
let focused = null;
/** The latest task of each kind. @type {Map<string, () => void>} */
const held = new Map();

export const isConnected = () => status === "up";

/** @param {number} received the visit that Python last heard of */
export const isCurrentVisit = (received) => received === visit && status !== "down";

function reportVisit() {
  host?.setStateValue("report", { visit: ++visit, url: location.href });
}

/** @param {string} kind @param {() => void} send called now, or once the server can receive it */
export function whenConnected(kind, send) {
  if (isConnected()) send();
  else held.set(kind, send);
}

/** @param {() => void} listener @param {AbortSignal} signal */
export function onConnectionLost(listener, signal) {
  losses.addEventListener("lost", listener, { signal });
}

/** @param {keyof NOTICES} next */
function enter(next) {
  status = next;
  set(document.body, { "data-connection": next });
  write(notice, NOTICES[next]);
}

function check() {
  if (!host) return;
  if (app.dataset.testConnectionState !== "CONNECTED") {
    const wasUp = isConnected();
    enter("down");
    if (!wasUp) return;
    focused = document.activeElement;
    losses.dispatchEvent(new Event("lost"));
  } else if (status === "down") {
    enter("resuming");
    reportVisit();
  } else if (status === "resuming" && host.data.received === visit && app.dataset.testScriptState === "notRunning") {
    enter("up");
    for (const send of held.values()) send();
    held.clear();
    if (document.activeElement === document.body && focused instanceof HTMLElement) focused.focus();
  }
}

/** Streamlit's own dialog blames the internet and covers the court, so our notice replaces it. */
function closeStreamlitsErrorDialog() {
  if (status !== "down") return;
  const close = document.querySelector(".stDialog:not(:has([data-st-user-dialog])) [aria-label=Close]");
  if (close instanceof HTMLElement) close.click();
}

/** The component that `dashboard/address.py` puts on every page. @param {StreamlitHost} latest */
export default function watch(latest) {
  if (!host) {
    document.body.append(notice);
    document.addEventListener("click", revealPanel, { capture: true });
    document.addEventListener("click", revealPage);
    addEventListener("popstate", () => status !== "down" && reportVisit());
    const attributeFilter = ["data-test-connection-state", "data-test-script-state"];
    new MutationObserver(check).observe(app, { attributeFilter });
    new MutationObserver(closeStreamlitsErrorDialog).observe(document.body, { childList: true });
  }
  host = latest;
  check();
}
