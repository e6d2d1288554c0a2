/** Background jobs in the page's header: the one that matters most, and all of them a click away. */

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {"download" | "import" | "scoring"} kind
 * @property {"running" | "done" | "cancelled" | "failed"} state
 * @property {string} title
 * @property {number} [share]
 * @property {string[]} lines
 * @property {string | null} game_id
 */

import { html, set, write } from "../shared/dom.js";
import { whenIdle } from "../shared/idle.js";
import { mounter } from "../shared/mount.js";

/** @import {Host} from "../shared/types.js" */

const RETRY_MS = 2000;
const MARKS = { running: "", done: "✓", cancelled: "–", failed: "!" };

/** One job's line. It is updated in place, so that a button is never replaced under the pointer. */
class Row {
  mark = html("span", { class: "mark", "aria-hidden": "true" });
  title = html("span", { class: "title", role: "status" });
  share = html("span", { class: "share" });
  name = html("button", { class: "name" }, this.mark, this.title, this.share);
  bar = html("progress", { max: 1, "aria-label": "Progress" });
  cancel = html("button", {}, "Cancel");
  watch = html("button", {}, "Watch");
  dismiss = html("button", { class: "dismiss", "aria-label": "Dismiss", title: "Dismiss" }, "×");
  root = html("div", { class: "row" }, this.name, this.cancel, this.watch, this.dismiss, this.bar);

  /** @param {Job} job @param {number} others how many more jobs the line stands for */
  show(job, others = 0) {
    const running = job.state === "running";
    set(this.root, { "data-state": job.state });
    write(this.mark, MARKS[job.state]);
    write(this.title, job.title);
    const share = job.share ? `${Math.round(100 * job.share)}%` : "";
    write(this.share, `${share}${others ? ` +${others}` : ""}`);
    set(this.bar, { hidden: !running, value: job.share || null });
    set(this.cancel, { hidden: !running || job.kind === "scoring" });
    set(this.watch, { hidden: !job.game_id });
    set(this.dismiss, { hidden: running });
    this.cancel.onclick = () => send("cancel", job);
    this.dismiss.onclick = () => send("dismiss", job);
    this.watch.onclick = () => {
      host.report({ watch: job.game_id });
      if (job.state !== "failed") send("dismiss", job);
    };
  }
}

const summary = new Row();
const list = html("div", { class: "list", hidden: true });
const root = html("div", { class: "tray", "data-testid": "jobs", hidden: true }, summary.root, list);
/** @type {Map<string, {row: Row, lines: HTMLElement, card: HTMLElement}>} */
const cards = new Map();

/** @type {Host} */
let host;
/** @type {WebSocket | null} */
let socket = null;
/** @type {{jobs: Job[], ended_at: Record<string, number>}} */
let state = { jobs: [], ended_at: {} };
let refreshedAt = 0;

/** @param {"cancel" | "dismiss"} action @param {Job} job */
function send(action, job) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ action, job_id: job.id }));
}

function connect() {
  if (socket) return;
  socket = new WebSocket(new URL("../../court/jobs", import.meta.url).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    state = JSON.parse(data);
    draw();
    whenIdle(refresh);
  };
  socket.onclose = () => {
    socket = null;
    const running = state.jobs.filter((job) => job.state === "running");
    for (const job of running) job.title = "Waiting for Q-Ball's server";
    draw();
    // With no download or import to follow, the next run of the page connects soon enough.
    if (running.some((job) => job.kind !== "scoring")) setTimeout(connect, RETRY_MS);
  };
}

/** Run the page again if a job has ended since it was drawn. Only some pages wait for scores. */
function refresh() {
  const { scoring = 0, ...changes } = state.ended_at;
  const awaitsScores = document.querySelector(".st-key-awaits_scores");
  const endedAt = Math.max(awaitsScores ? scoring : 0, ...Object.values(changes));
  if (endedAt <= Math.max(host.data.run_at, refreshedAt)) return;
  refreshedAt = endedAt;
  host.report({ refresh: endedAt });
}

/** Failures come first, then the viewer's own work, then what is done, then scoring. @param {Job} job */
function rank(job) {
  return job.kind === "scoring" ? 3 : ({ failed: 0, running: 1, cancelled: 2, done: 2 })[job.state];
}

function draw() {
  const jobs = state.jobs.toSorted((one, other) => rank(one) - rank(other));
  root.hidden = !jobs.length;
  if (jobs.length) summary.show(jobs[0], jobs.length - 1);
  else list.hidden = true;
  set(summary.name, { "aria-expanded": String(!list.hidden), title: "Details" });

  const listed = list.hidden ? [] : state.jobs;
  for (const [id, { card }] of cards) {
    if (listed.some((job) => job.id === id)) continue;
    card.remove();
    cards.delete(id);
  }
  for (const job of listed) {
    const { row, lines } = cards.get(job.id) ?? addCard(job.id);
    row.show(job);
    write(lines, job.lines.join("\n"));
  }
}

/** @param {string} id */
function addCard(id) {
  const [row, lines] = [new Row(), html("p")];
  row.name.disabled = true;
  const card = list.appendChild(html("section", {}, row.root, lines));
  cards.set(id, { row, lines, card });
  return { row, lines };
}

/** @param {boolean} open */
function showList(open) {
  list.hidden = !open;
  draw();
}

summary.name.onclick = () => showList(Boolean(list.hidden));
root.addEventListener("mousedown", (event) => {
  if (!(event.target instanceof HTMLParagraphElement)) event.preventDefault(); // the court keeps the keyboard
});
addEventListener("keydown", (event) => event.key === "Escape" && showList(false));
addEventListener("pointerdown", (event) => event.composedPath().includes(root) || showList(false), true);

class Tray {
  root = root;
  #runAt = 0;

  /** @param {Host} next */
  update(next) {
    host = next;
    if (host.data.run_at !== this.#runAt) connect();
    this.#runAt = host.data.run_at;
  }
}

export default mounter(Tray);
