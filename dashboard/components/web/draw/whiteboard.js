/** The court with a drawing on it: one of its steps, or an instant of a run over its strokes. */

import { Board } from "../court/board.js";
import { MARGIN_FEET } from "../court/camera.js";
import { spotsOf } from "../court/scene.js";
import { pair, set, svg } from "../shared/dom.js";
import { teamColour } from "../shared/palette.js";
import { between, isOnFoot, layOut } from "./moves.js";
import { END_SIZE, RunStrokes, strokeOf } from "./strokes.js";

/** @import {Point} from "../shared/types.js" */
/** @import {Cast, Drawing, Move, Run} from "./types.js" */

export const SET_UP = -1; // the step before the first, in which the starting spots are moved
const ROOM_FEET = 5; // beyond the deepest spot, to draw in
/** Out of view, where a token takes no room from the names. @type {Point} */
const AWAY = [500, -500];

export class Whiteboard extends Board {
  #runStrokes;

  /** @param {Parameters<typeof layOut>[1]} geometry @param {() => void} onResize */
  constructor(geometry, onResize) {
    super(geometry, onResize);
    this.geometry = geometry;
    this.#runStrokes = new RunStrokes(this, geometry);
  }

  /** Point the camera so that all of a drawing is in view. @param {Drawing} drawing */
  frame({ scene, steps }) {
    const spots = [...spotsOf(scene).slice(0, 5), ...steps.flat().flatMap(({ path }) => path ?? [])];
    const depth = Math.max(...spots.map(([x]) => x));
    if (depth > this.geometry.length / 2 + MARGIN_FEET) this.camera.showAll();
    else this.camera.showHalf(depth + ROOM_FEET, 0);
  }

  /**
   * The defense shows faintly in the first step, and then no more: where it goes is the model's to say.
   * @param {Drawing} drawing @param {Cast} cast @param {number} step
   * @param {{player?: number | null, stroke?: number | null}} selected
   */
  showStep(drawing, cast, step, { player = null, stroke = null } = {}) {
    const { moves, stages } = layOut(drawing, this.geometry);
    const { spots, holder, inbounding } = stages[Math.max(step, 0)];
    const shown = moves.filter((move) => move.step === step);
    const defense = step <= 0 ? spotsOf(drawing.scene).slice(5) : Array(5).fill(AWAY);
    const ends = shown.filter(
      (move) => isOnFoot(move) && move.line.at(-1) === stages[step + 1].spots[move.player],
    );
    this.#runStrokes.element.replaceChildren(
      ...shown.map((move) => strokeOf(this, move, spots, move.index === stroke)),
      ...ends.map((move) => this.#end(move, cast)),
    );
    this.#runStrokes.forget();
    // Names keep off the strokes.
    const inked = shown.flatMap(({ line }) =>
      line
        .slice(1)
        .flatMap((to, index) =>
          [0.15, 0.3, 0.5, 0.7, 0.85, 1].map((share) => between(line[index], to, share)),
        ),
    );
    const ball = between(spots[holder], this.geometry.rim, inbounding ? 0.01 : 0); // on the side that is in view
    this.#showTen([...spots, ...defense], [...ball, 3], holder, cast, player, inked);
    if (step === SET_UP) return;
    for (const { group, name } of this.tokens.ten.slice(5)) {
      set(group, { opacity: 0.3, tabindex: null });
      set(name, { display: "none" });
    }
  }

  /** @param {Drawing} drawing @param {Cast} cast @param {Run} run @param {number} seconds */
  showRun(drawing, cast, run, seconds) {
    const found = run.seconds.findIndex((at) => at > seconds);
    const next = found < 0 ? run.seconds.length - 1 : found;
    const row = Math.max(next - 1, 0);
    const share = Math.min((seconds - run.seconds[row]) / (run.seconds[next] - run.seconds[row]) || 0, 1);
    this.#runStrokes.draw(drawing, run, seconds);
    const players = run.xy[row].map((spot, slot) => between(spot, run.xy[next][slot], share));
    const ball = run.ball[row].map((value, axis) => value + (run.ball[next][axis] - value) * share);
    this.#showTen(players, ball, run.handler[row], cast, null, []);
  }

  /**
   * @param {Point[]} players @param {number[]} ball @param {number} handler @param {Cast} cast
   * @param {number | null} selected @param {Point[]} keepClear
   */
  #showTen(players, ball, handler, { people, kits }, selected, keepClear) {
    const unscored = { numbers: null, before: null, origins: null, trails: [] };
    this.draw(
      { players, ball, handler, people, kits, selected, measure: "points", ...unscored },
      keepClear.map((spot) => this.camera.pixels(spot)),
    );
    this.tokens.ten.forEach(({ group }, slot) => {
      set(group, { display: players[slot] === AWAY && "none", tabindex: this.editable && 0 });
    });
  }

  /** @param {Move} move @param {Cast} cast */
  #end({ player, line }, { people, kits }) {
    const { camera, palette } = this;
    const [r, colour] = [camera.radius * END_SIZE, teamColour(palette, kits[0].colour)];
    return svg(
      "g",
      { transform: `translate(${pair(camera.pixels(line[line.length - 1]))})`, "data-end": player },
      svg("circle", {
        r,
        fill: palette.floor,
        stroke: colour,
        "stroke-width": 1.4,
        "stroke-dasharray": "3 2",
      }),
      svg(
        "text",
        { dy: "0.34em", "font-size": r * 1.15, "font-weight": 650, fill: palette.ink },
        people[player].jersey,
      ),
    );
  }
}
