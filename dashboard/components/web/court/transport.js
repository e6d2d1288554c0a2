/** The replay's bar of controls, and the keys that do the same. */

import { ICONS, button, icon, press, segments } from "../shared/controls.js";
import { html, set } from "../shared/dom.js";
import { replayVideoButton } from "../video/buttons.js";

/** @import {Measure} from "../shared/types.js" */
/** @import {Replay} from "./replay.js" */

const SPEEDS = [0.25, 0.5, 1, 1.5, 2];
/** @type {[Measure, string, string][]} */
const MEASURES = [
  ["probability", "Likely", "On each line: how likely he is to do it in the next second (1)"],
  ["points", "Points", "On each line: the points that the possession is worth if he does it (2)"],
  ["q_ball", "Q-Ball score", "Expected points, but sooner is better and a turnover costs half a point (3)"],
];
const HELP = [
  ["Space", "Play or pause"],
  ["← →", "Step a frame; with Shift, a second"],
  ["Home End", "Start or end of the possession"],
  ["P N", "Previous or next possession"],
  ["↑ ↓ Enter", "In a list of plays: move, and open one"],
  ["− +", "Slower or faster"],
  ["F T V M", "Full court, trails, matchups, factor model"],
  ["1 2 3", "Likely, points or the Q-Ball score on the lines"],
  ["Click, Tab", "Pick a player: the arrows move him until Esc"],
  ["B", "Give him the ball; or double-click or double-tap him"],
  ["Ctrl+Z", "Undo; with Shift, redo. Backspace resets"],
  ["R G", "React to a drag; ghosts of the usual defense"],
  ["W O", "Open this frame in What-if; play it out"],
];
const READING =
  "A line's width is how likely the option is in the next second, and its colour what the possession is then " +
  "worth. Best is the most valuable option that he takes at least one time in twenty. Values end at the shot, " +
  "so they leave out second chances. The Q-Ball score is the same value, but sooner is better and a turnover " +
  "costs half a point. With React on, a simulated defense answers a drag. Ghosts are the league's usual defense.";

/** How the court is drawn: `Display` in `replay/state.py`. */
export const settings = {
  speed: 1,
  full: false,
  trails: false,
  matchups: false,
  measure: /** @type {Measure} */ ("probability"),
};

export class Transport {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.play = button("Play", () => replay.togglePlay(), { icon: ICONS.play, kind: "play" });
    this.previous = button("Previous possession", () => replay.report("previous"), { icon: ICONS.previous });
    this.next = button("Next possession", () => replay.report("next"), { icon: ICONS.next });
    this.speed = html(
      "select",
      { "aria-label": "Speed" },
      ...SPEEDS.map((value) => html("option", { value }, `${value}×`)),
    );
    this.speed.addEventListener("change", () => {
      this.#change({ speed: Number(this.speed.value) });
      this.speed.blur();
    });
    this.measures = segments("Number on each line", MEASURES, (measure) => this.#change({ measure }));
    this.full = button("Full court", () => this.#change({ full: !settings.full }), {
      hint: "Half or full court (F)",
    });
    this.trails = button("Trails", () => this.#change({ trails: !settings.trails }), {
      hint: "Recent paths (T)",
    });
    this.matchups = button("Matchups", () => this.#change({ matchups: !settings.matchups }), {
      hint: "Who guards whom, with switches and help (V)",
    });
    this.factors = button("Factor model", () => replay.toggleMotion(), {
      hint: "Likelihoods from the factor model alone, which sees positions but no movement (M)",
    });
    this.playOut = button("Play it out", () => replay.whatIf("play_out"), {
      hint: "Simulate the rest of the possession from this frame (O)",
    });
    this.drawFrom = button("Draw", () => replay.whatIf("draw"), { hint: "Draw a play from this frame" });
    this.whatIf = button("What if", () => replay.whatIf(), {
      kind: "primary",
      hint: "Explore this frame (W)",
    });
    const keys = HELP.flatMap(([key, meaning]) => [html("kbd", {}, key), html("span", {}, meaning)]);
    this.help = html(
      "div",
      { class: "help", popover: "auto" },
      html("p", {}, READING),
      html("div", {}, ...keys),
    );
    const helpButton = button("?", () => {}, { hint: "How to read the court, and its keys" });
    set(helpButton, { "aria-label": "Help" }).popoverTargetElement = this.help;
    this.element = html(
      "footer",
      {},
      html(
        "div",
        { class: "group" },
        this.previous,
        button("Back a frame", () => replay.step(-1), { icon: ICONS.back }),
        this.play,
        button("Forward a frame", () => replay.step(1), { icon: ICONS.forward }),
        this.next,
        this.speed,
      ),
      html("div", { class: "group" }, this.measures.element, this.full, this.trails, this.matchups, this.factors),
      html("div", { class: "group" }, ...replay.downloads, replayVideoButton(replay), helpButton, this.playOut, this.whatIf, this.help),
    );
  }

  draw() {
    const { playing, motion, data, clip } = this.replay;
    const name = playing ? "Pause" : "Play";
    if (this.play.ariaLabel !== name) {
      set(this.play, { "aria-label": name, title: `${name} (Space)` }).replaceChildren(
        icon(playing ? ICONS.pause : ICONS.play),
      );
    }
    if (this.speed.value !== `${settings.speed}`) this.speed.value = `${settings.speed}`;
    this.measures.show(settings.measure);
    press(this.full, settings.full);
    press(this.trails, settings.trails);
    press(this.matchups, settings.matchups);
    press(this.factors, !motion);
    set(this.previous, { disabled: !data.has_previous });
    set(this.next, { disabled: !data.has_next });
    for (const each of [this.drawFrom, this.playOut, this.whatIf]) set(each, { disabled: !clip.scoredRows.length });
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether it was one of the replay's keys */
  key(event) {
    const { replay } = this;
    /** @param {number} steps */
    const faster = (steps) =>
      this.#change({ speed: SPEEDS[SPEEDS.indexOf(settings.speed) + steps] ?? settings.speed });
    /** @param {number} way */
    const step = (way) => (event.shiftKey ? replay.skip(way) : replay.step(way));
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => replay.togglePlay(),
      arrowleft: () => step(-1),
      arrowright: () => step(1),
      home: () => replay.seek(0),
      end: () => replay.seek(replay.clip.last),
      "-": () => faster(-1),
      "+": () => faster(1),
      "=": () => faster(1),
      p: () => this.previous.click(),
      n: () => this.next.click(),
      f: () => this.full.click(),
      t: () => this.trails.click(),
      v: () => this.matchups.click(),
      m: () => this.factors.click(),
      g: () => replay.ghosts.switch.click(),
      o: () => this.playOut.click(),
      w: () => this.whatIf.click(),
      "?": () => this.help.togglePopover(),
      ...Object.fromEntries(MEASURES.map(([measure], index) => [index + 1, () => this.#change({ measure })])),
    };
    const action =
      event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key.toLowerCase()];
    action?.();
    return action !== undefined;
  }

  /** @param {Partial<typeof settings>} changes */
  #change(changes) {
    Object.assign(settings, changes);
    this.replay.redraw();
    this.replay.report();
  }
}
