/** Ghosts: the league's usual defense, drawn beside the real one, and what the difference was worth. */

import { button, press } from "../shared/controls.js";
import { changeDetector, html, pair, set, svg, through, write } from "../shared/dom.js";
import { teamColour } from "../shared/palette.js";
import { amount } from "../shared/words.js";

/** @import {Picture, Point} from "../shared/types.js" */
/** @import {Replay} from "./replay.js" */
/**
 * @typedef {{row: number, occasion: string, text: string, saved: number, slot: number | null}} Rotation
 * @typedef {object} GhostData
 * @property {number} start the row in which they leave the real defenders
 * @property {Point[][]} xy the five, by row
 * @property {(number | null)[]} usual by row: expected points against the usual defense
 * @property {Rotation[]} rotations at each catch and shot
 */

/** @param {number} saved points @returns {string} */
const worthText = (saved) =>
  Math.abs(saved) < 0.005 ? "level" : `${saved > 0 ? "saved" : "cost"} ${Math.abs(saved).toFixed(2)}`;

export class Ghosts {
  /** The game clock at which they were asked for; null while they are off. @type {number | null} */
  clock = null;
  /** @type {GhostData | null} */
  #data = null;
  #isNew = changeDetector();
  #five = Array.from({ length: 5 }, (_, index) => {
    const [body, jersey] = [svg("circle"), svg("text", { dy: "0.34em", "font-weight": 700 })];
    const group = svg("g", { "data-usual": `defense:${index}` }, body, jersey);
    return { body, jersey, group, tether: svg("path", { "stroke-linecap": "round" }) };
  });
  marks = svg(
    "g",
    { "data-testid": "ghosts", "pointer-events": "none" },
    ...this.#five.flatMap(({ tether, group }) => [tether, group]),
  );
  #from = html("span");
  #now = html("p", { class: "now" });
  #occasion = html("span");
  #worth = html("b");
  #text = html("small");
  #rotation = html("button", { type: "button", class: "decision", "aria-current": "true" });
  /** The row of the rotation that is shown. */
  #judgedRow = 0;

  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.switch = button("Ghosts", () => this.#startAt(this.clock === null ? replay.row : null), {
      kind: "switch",
      hint: "From this moment, the league's usual defense plays beside the real one (G)",
    });
    this.#rotation.append(this.#occasion, this.#worth, this.#text);
    this.#rotation.addEventListener("click", () => replay.seek(this.#judgedRow));
    const watch = button("Watch", () => replay.playFrom(this.#data?.start ?? replay.row), {
      hint: "Play from where the ghosts start",
    });
    const restart = button("From here", () => this.#startAt(replay.row), {
      hint: "Start the ghosts again, on the real defenders of this moment",
    });
    this.element = html(
      "div",
      { class: "ghosts", "data-testid": "ghost-panel" },
      html("div", { class: "heading" }, this.#from, watch, restart),
      this.#now,
      this.#rotation,
    );
  }

  /** Take Python's ghosts, if they are the ones wanted. @param {{clock: number, json: string} | null} given */
  offer(given) {
    const json = given && given.clock === this.clock ? given.json : null;
    if (this.#isNew(json)) this.#data = json ? JSON.parse(json) : null;
  }

  /** @param {number | null} row */
  #startAt(row) {
    this.clock = row === null ? null : this.replay.clip.data.game_clock[row];
    this.offer(this.replay.data.ghosts);
    this.replay.report();
    this.replay.redraw();
  }

  /** They answer the real play, so an edit hides them. */
  get areShown() {
    return this.#data !== null && this.replay.row >= this.#data.start && !this.replay.editor?.isEdited;
  }

  /** Expected points against them, by row; an edit hides this too. */
  get curve() {
    return this.#data && !this.replay.editor?.isEdited ? this.#data.usual : null;
  }

  /** @param {number} place @returns {Point[]} where the five are, in pixels; none while they are not shown */
  pixelsAt(place) {
    if (!this.#data || !this.areShown) return [];
    const [{ board, clip }, { xy }, row] = [this.replay, this.#data, Math.floor(place)];
    const next = row === clip.last || clip.data.cut[row + 1] ? row : row + 1;
    return xy[row].map((spot, index) =>
      board.camera.pinned(spot.map((feet, axis) => feet + (xy[next][index][axis] - feet) * (place - row))),
    );
  }

  /** The next catch or shot, else the last. */
  get #current() {
    const rotations = this.#data?.rotations ?? [];
    return rotations.find(({ row }) => row >= this.replay.row) ?? rotations.at(-1);
  }

  /** @returns {string} for a download */
  caption() {
    const usual = this.#data?.usual[this.replay.row];
    const points = typeof usual === "number" ? `: ${amount(usual, "points")}` : "";
    return this.areShown ? `ghosts are the usual defense, simulated${points}` : "";
  }

  /** @param {Picture} picture @param {number} place a row, with the share of the way to the next */
  draw(picture, place) {
    press(this.switch, this.clock !== null);
    set(this.element, { hidden: this.clock === null || Boolean(this.replay.editor?.isEdited) });
    set(this.marks, { display: this.areShown ? null : "none" });
    if (this.clock !== null) this.#drawPanel();
    if (this.areShown) this.#drawMarks(picture, this.pixelsAt(place));
  }

  /** @param {Picture} picture @param {Point[]} spots in pixels */
  #drawMarks({ players, people, kits }, spots) {
    const { camera, palette } = this.replay.board;
    const colour = teamColour(palette, kits[1].colour);
    this.#five.forEach(({ body, jersey, group, tether }, index) => {
      const [at, isNamed] = [spots[index], this.#current?.slot === 5 + index];
      set(group, { transform: `translate(${pair(at)})` });
      set(body, {
        r: camera.radius - 1,
        fill: colour,
        "fill-opacity": isNamed ? 0.36 : 0.2,
        stroke: isNamed ? palette.accent : palette.soft,
        "stroke-width": isNamed ? 2.2 : 1.3,
        "stroke-dasharray": "4 3",
      });
      set(jersey, { fill: palette.ink, "fill-opacity": 0.7, "font-size": camera.radius * 0.95 });
      write(jersey, people[5 + index].jersey);
      set(tether, {
        d: through([at, camera.pinned(players[5 + index])]),
        stroke: isNamed ? palette.accent : palette.soft,
        "stroke-width": isNamed ? 2.2 : 1.2,
        "stroke-dasharray": "1 5",
      });
    });
  }

  #drawPanel() {
    const [data, rotation, { clip, row, scores }] = [this.#data, this.#current, this.replay];
    write(this.#from, data ? `Ghosts from ${clip.data.clock_text[data.start]}` : "Ghosts");
    // While the ball is in the air, the figures are those of its release.
    const held = clip.scoredRows.findLast((each) => each <= row) ?? row;
    const [usual, real] = [data?.usual[held], scores?.numbers[held]?.scene_points];
    let now = "No figures until someone has the ball";
    if (!data) now = scores ? "Working them out…" : this.replay.data.no_scores;
    else if (row < data.start) now = "They have not started yet";
    else if (typeof usual === "number" && real !== undefined) {
      now = `Usual defense ${amount(usual, "points")} · this one ${amount(real, "points")}`;
    }
    write(this.#now, now);
    set(this.#rotation, { hidden: !rotation });
    if (!rotation) return;
    this.#judgedRow = rotation.row;
    write(this.#occasion, `At ${rotation.occasion}`);
    write(this.#worth, worthText(rotation.saved));
    write(this.#text, rotation.text);
  }
}
