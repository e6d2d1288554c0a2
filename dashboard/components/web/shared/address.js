/** Writes the page's state into the address. `dashboard/address.py` says why the browser does this. */

import { isCurrentVisit } from "./connection.js";

/** @import {StreamlitHost} from "./types.js" */

/** What Python last wrote for. @type {{visit: number, path: string, entry: number} | null} */
let last = null;

/** @param {StreamlitHost} host */
export default function write({ data: { path, query, visit, entry, destination } }) {
  const url = new URL(`./${path}`, location.href);
  if (!isCurrentVisit(visit) || location.pathname.replace(/\/replay$/, "/") !== url.pathname) return;
  url.search = query ?? location.search;
  const isStep = last !== null && last.visit === visit && last.path === path && last.entry !== entry;
  last = { visit, path, entry };
  if (url.href !== location.href) history[isStep ? "pushState" : "replaceState"]({}, "", url);
  if (!destination) return;
  history.pushState({}, "", destination);
  dispatchEvent(new PopStateEvent("popstate")); // Streamlit then opens that page, as it does on Back
}
