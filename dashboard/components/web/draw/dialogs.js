/** The page's own dialogs: who plays and the clocks, the address to share, and the keys. */

import { button } from "../shared/controls.js";
import { html, write } from "../shared/dom.js";

/** @import {Scene} from "../shared/types.js" */
/** @import {Editor} from "./editor.js" */
/** @typedef {{id: number, name: string, players: [number, string][]}} Roster */

const KEYS = [
  ["1 to 5, or Tab", "Pick a player"],
  ["Arrow keys", "Draw his run, or move the end of a stroke; with Shift, finely"],
  ["Space, Enter", "Turn there; end the run"],
  ["C D S", "Cut, dribble, screen"],
  ["P H, then 1 to 5", "Pass or hand off to him"],
  ["X", "End with a shot"],
  ["N [ ]", "Add a step; the step before; the next"],
  ["B", "In the starting spots, give him the ball"],
  ["Delete", "Erase the picked stroke"],
  ["Ctrl+Z", "Undo; with Shift, redo"],
  ["Space", "Play, and pause"],
];

export class Dialog {
  element = html("dialog", { class: "sheet", role: "dialog" });
  /** Brings the open dialog's fields up to date. @type {(() => void) | null} */
  #refresh = null;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    // Streamlit's shortcuts cannot see into a component, and would take a typed "r" for Rerun.
    for (const name of ["keydown", "keyup"])
      this.element.addEventListener(name, (key) => key.stopPropagation());
    this.element.addEventListener("click", ({ target }) => target === this.element && this.element.close());
  }

  update() {
    if (this.element.open && this.editor.host.isHeard) this.#refresh?.();
  }

  showKeys() {
    const rows = KEYS.flatMap(([keys, meaning]) => [html("kbd", {}, keys), html("span", {}, meaning)]);
    this.#open("Drawing by keyboard", [html("div", { class: "key-list" }, ...rows)]);
  }

  showAddress() {
    const box = html("input", { readonly: true, "aria-label": "Address of this play" });
    const note = html(
      "p",
      { class: "note" },
      "It holds the whole play, so it opens in any Q-Ball that the address reaches.",
    );
    const copy = button(
      "Copy",
      async () => {
        box.select();
        // A page that is served without HTTPS to another computer has no clipboard.
        const copied = await navigator.clipboard?.writeText(box.value).then(
          () => true,
          () => false,
        );
        write(note, copied ? "Copied." : "Press Ctrl+C to copy it.");
      },
      { kind: "primary" },
    );
    this.#open("Share this play", [html("div", { class: "group" }, box, copy), note], () => {
      box.value = new URL(this.editor.host.data.link, location.href).href;
    });
  }

  showLineups() {
    const { editor } = this;
    /** @type {Roster[]} */
    const rosters = JSON.parse(editor.host.data.rosters);
    /** @type {((scene: Scene) => void)[]} */
    const fields = [];
    /**
     * @param {string} label @param {HTMLElement[]} options @param {object} report
     * @param {(scene: Scene) => number | undefined} read
     */
    const picker = (label, options, report, read) => {
      const select = html("select", { "aria-label": label }, ...options);
      select.addEventListener("change", () => editor.ask({ ...report, id: Number(select.value) }));
      fields.push((scene) => (select.value = `${read(scene) ?? 0}`));
      return select;
    };
    /** @param {number} value @param {string} name */
    const option = (value, name) => html("option", { value }, name);
    const sides = /** @type {const} */ (["offense", "defense"]).map((side, index) => {
      const title = index ? "Defense" : "Offense";
      const teams = [
        option(0, "League-average players"),
        ...rosters.filter(({ id }) => id).map(({ id, name }) => option(id, name)),
      ];
      const five = [0, 1, 2, 3, 4].map((slot) => {
        const groups = rosters.map(({ name, players }) =>
          html("optgroup", { label: name }, ...players.map((each) => option(...each))),
        );
        const report = { do: "player", slot: 5 * index + slot };
        const everyone = [option(0, "League-average player"), ...groups];
        return picker(`${title} ${slot + 1}`, everyone, report, (scene) => scene[side][slot].player_id);
      });
      const team = picker(
        `${title}: team`,
        teams,
        { do: "team", defending: index > 0 },
        (scene) => scene[`${side}_team_id`],
      );
      return html("div", { class: "five" }, html("b", {}, title), team, ...five);
    });
    /** @param {string} label @param {"shot_clock" | "game_clock"} clock @param {number} max */
    const seconds = (label, clock, max) => {
      const box = html("input", { type: "number", min: 0, max, step: "any", placeholder: "off" });
      box.addEventListener("change", () => {
        if (box.reportValidity())
          editor.ask({ do: "clock", clock, seconds: box.value ? box.valueAsNumber : null });
      });
      fields.push((scene) => box.matches(":focus") || (box.value = `${scene[clock] ?? ""}`));
      return html("label", {}, label, box);
    };
    const clocks = [
      seconds("Shot clock", "shot_clock", 24),
      seconds("Seconds left in the period", "game_clock", 720),
    ];
    const grid = html("div", { class: "lineups" }, ...sides, ...clocks);
    this.#open("Players and clocks", [grid], () => fields.forEach((show) => show(editor.drawing.scene)));
  }

  /** @param {string} title @param {HTMLElement[]} parts @param {(() => void) | null} refresh */
  #open(title, parts, refresh = null) {
    const { element } = this;
    const heading = html(
      "header",
      {},
      html("b", { class: "title" }, title),
      button("Done", () => element.close()),
    );
    element.ariaLabel = title;
    element.replaceChildren(html("div", {}, heading, ...parts));
    (this.#refresh = refresh)?.();
    element.showModal();
  }
}
