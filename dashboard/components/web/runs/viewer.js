/** A replay of one simulated run, beside what all the runs came to. */

import { ICONS, button, segments } from "../shared/controls.js";
import { html, set, write } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { SimulatedReplay } from "./simulated.js";
import { SummaryPanel } from "./summary.js";
import { CREDIT } from "../shared/words.js";

/** @import {Host} from "../shared/types.js" */
/**
 * @typedef {object} Choice `RunChoice` in `qball/edited_scene.py`.
 * @property {string | null} first
 * @property {string | null} coverage
 * @property {number} seed
 * @property {string | number} run
 *
 * @typedef {object} Data Beside the replay's own.
 * @property {import("../shared/types.js").Geometry} geometry
 * @property {Choice} choice
 * @property {number} run the number of the one that is shown
 * @property {string} scene_title
 * @property {boolean} moves_on whether a playlist waits for the run's end
 * @property {string[][]} options values and labels
 * @property {string[][]} coverages
 * @property {import("./summary.js").Summary} summary
 * @property {{play: string, run: string}} files
 */

/** @type {[string, string, string][]} */
const NAMED = [
  ["typical", "Typical", "The commonest finish, at its usual worth"],
  ["good", "Good", "One run in ten ends better"],
  ["bad", "Bad", "One run in ten ends worse"],
];
const SEEDS = 2 ** 32;

class RunViewer extends SimulatedReplay {
  /** @type {Choice} as the viewer has asked for it, which Python may not have answered yet */
  #choice = this.runs.choice;
  #panel = new SummaryPanel((run) => this.#choose({ run }));
  #named = segments("Run", NAMED, (run) => this.#choose({ run }));
  #shotClock = html("span", { class: "note" });
  #first = this.#select("What he does first", "first");
  #coverage = this.#select("Coverage", "coverage");

  /** @param {Host} host */
  constructor(host) {
    super(host);
    const again = button("Run again", () => this.#choose({ seed: (this.#choice.seed + 1) % SEEDS }), {
      hint: "As many runs again, with other luck",
    });
    const files = html(
      "div",
      { class: "group files" },
      button("Storyboard", () => this.ask("storyboard"), { hint: "This run as a slide" }),
      this.#download("run", "Run", "csv", "This run’s tracking, as CSV"),
      this.#download("play", "Play file", "json", "What `qball simulate` reads, to repeat these runs"),
    );
    const choices = html("div", { class: "group choices" }, this.#first, this.#coverage, again);
    this.root.querySelector("header > .group")?.replaceWith(this.#shotClock, this.#named.element);
    this.root.querySelector("aside")?.replaceChildren(choices, this.#panel.element, files);
    this.root.classList.add("runs");
  }

  /** @returns {Data} */
  get runs() {
    return this.host.data;
  }

  update() {
    super.update();
    const { choice, summary, run, geometry, options, coverages } = this.runs;
    if (this.host.isHeard) this.#choice = choice;
    fill(this.#first, options);
    fill(this.#coverage, coverages);
    this.#panel.draw(summary, run, geometry, this.board.palette);
    set(this.root, { "data-run": run });
    this.#showChoice();
  }

  /** @param {number} now */
  draw(now) {
    super.draw(now);
    const seconds = this.clip.data.shot_clock[this.row];
    write(this.#shotClock, seconds === null ? "" : `Shot clock ${seconds.toFixed(1)}`);
  }

  caption() {
    const { scene_title, choice, run } = this.runs;
    const second = this.clip.data.seconds[this.row].toFixed(1);
    const moment = `simulated run ${run} of seed ${choice.seed}, at ${second} s`;
    const parts = [scene_title, moment, ...this.figures(), CREDIT];
    return [this.clip.data.title, parts.filter(Boolean).join(" · ")];
  }

  /** @returns {import("../video/takes.js").Part} */
  videoPart() {
    const [{ clip, scores, film }, run_of] = [this, this.runs.scene_title];
    return { kind: "clip", clip: clip.data, scores, entry: film.entry.current, run_of };
  }

  fileName() {
    return `q-ball-simulated-run-${this.runs.run}`;
  }

  /** @param {string} command */
  ask(command) {
    this.host.report({ choice: this.runs.choice, command, row: this.row });
  }

  /** Another question starts at its typical run. @param {Partial<Choice>} change */
  #choose(change) {
    const { summary, run } = this.runs;
    if (change.run !== undefined && (summary.named[change.run] ?? change.run) === run) this.playFrom(0);
    this.#choice = { ...this.#choice, run: "typical", ...change };
    this.host.report({ choice: this.#choice });
    this.#showChoice();
  }

  #showChoice() {
    const [asked, { choice }] = [this.#choice, this.runs];
    this.#named.show(`${asked.run}`);
    this.#first.value = asked.first ?? "";
    this.#coverage.value = asked.coverage ?? "";
    const answered = JSON.stringify({ ...asked, run: 0 }) === JSON.stringify({ ...choice, run: 0 });
    set(this.root, { "aria-busy": `${!answered}` });
  }

  /** @param {string} name @param {"first" | "coverage"} field */
  #select(name, field) {
    const select = html("select", { "aria-label": name, title: name });
    select.addEventListener("change", () => this.#choose({ [field]: select.value || null }));
    return select;
  }

  /** @param {"play" | "run"} file @param {string} text @param {string} ending @param {string} hint */
  #download(file, text, ending, hint) {
    const save = () => {
      const name = file === "run" ? this.fileName() : "q-ball-play";
      const href = `data:text/plain;charset=utf-8,${encodeURIComponent(this.runs.files[file])}`;
      html("a", { href, download: `${name}.${ending}` }).click();
    };
    return button(`Download ${text.toLowerCase()}`, save, { icon: ICONS.download, text, hint });
  }
}

/** In place, so that an open list stays open. @param {HTMLSelectElement} select @param {string[][]} choices */
function fill(select, choices) {
  select.length = choices.length;
  choices.forEach(([value, label], index) => write(set(select.options[index], { value }), label));
}

export default mounter(RunViewer);
