/** One possession as Python sends it: positions to play, and the exact scene of every frame with a handler. */

import { clamp } from "../shared/dom.js";

/** @import {Kit, Numbers, Person, Point, Scene} from "../shared/types.js" */
/**
 * @typedef {object} Mark
 * @property {number} row
 * @property {"action" | "pass" | "shot" | "turnover" | "foul"} kind
 * @property {string} text
 * @property {string} short for where the text has no room
 * @property {boolean} told it is part of the story
 *
 * @typedef {object} ClipData Lists have an item for each row, unless they say otherwise.
 * @property {string} name
 * @property {string} title
 * @property {string} story as a coach would tell it
 * @property {string} note
 * @property {boolean} scripted
 * @property {number} period
 * @property {number} side The offense's: 0 at home.
 * @property {number[]} team_ids offense, defense
 * @property {Kit[]} kits offense, defense
 * @property {(number | null)[][]} score offense and defense
 * @property {string} result
 * @property {string} untracked where its ending is not in the tracking: where that stops, and what happened
 * @property {number} result_row
 * @property {Mark[]} marks
 * @property {{defenders: number[][], switched: number[][], helper: number[]}} guarding
 * @property {number[]} seconds
 * @property {boolean[]} cut
 * @property {Point[][]} xy
 * @property {number[][]} ball
 * @property {number[]} handler
 * @property {number[]} held_seconds
 * @property {number[]} game_clock
 * @property {string[]} clock_text
 * @property {string} period_name
 * @property {(number | null)[]} shot_clock
 * @property {number[]} lineup An index into `lineups`.
 * @property {{ids: number[], people: Person[]}[]} lineups
 * @property {number} format
 * @property {number[]} lags
 * @property {string} history Base64 of int16 hundredths by scene, lag and 23 coordinates: ten players, then the ball.
 *
 * @typedef {object} Decision
 * @property {number} row
 * @property {number} release_row
 * @property {"best" | "too_close" | "costly" | null} verdict
 * @property {string} text What he did.
 * @property {string} worth
 * @property {string} judgement The verdict, in words.
 * @property {string} figure What it cost or gained, where that is clear.
 *
 * @typedef {object} ClipScores
 * @property {(Numbers | null)[]} numbers
 * @property {Record<"points" | "q_ball", (number | null)[]>} curves
 * @property {Decision[]} decisions
 * @property {string} no_verdicts Why this model gives none, or empty.
 */

const CAMERA_LEAD_FEET = 2; // further ahead of a long pass, the camera would lose the passer
const UNKNOWN = -32768;
const COORDINATES = 23;
const TRAIL_SECONDS = 1.6;
const CAMERA_SECONDS = 1; // the camera follows mean positions over this long, either side
const SHOT_CLOCK_SECONDS = 24;

/**
 * The shot clock is off only where the game clock is shorter. Anywhere else, the tracking has lost it.
 * @param {ClipData} data @param {number} row
 */
export function shotClockText({ shot_clock, game_clock }, row) {
  return shot_clock[row]?.toFixed(1) ?? (game_clock[row] <= SHOT_CLOCK_SECONDS ? "off" : "–");
}

export class Clip {
  /** @param {ClipData} data */
  constructor(data) {
    this.data = data;
    this.last = data.seconds.length - 1;
    this.duration = data.seconds[this.last];
    this.scoredRows = data.handler.flatMap((handler, row) => (handler < 0 ? [] : [row]));
    const text = atob(data.history);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = text.charCodeAt(index);
    this.history = new DataView(bytes.buffer);
    // After the possession's end the camera stays: the teams are already running the other way.
    const depths = data.xy.map((_, row) => {
      const shown = Math.min(row, data.result_row);
      return [Math.max(...data.xy[shown].map(([x]) => x)), data.ball[shown][0]];
    });
    /** How far from the baseline the last player and the ball are, smoothed. */
    this.focus = data.seconds.map((second, row) => {
      const near = depths.slice(this.rowAt(second - CAMERA_SECONDS), this.rowAt(second + CAMERA_SECONDS) + 1);
      const [last, ball] = [0, 1].map((at) => near.reduce((sum, depth) => sum + depth[at], 0) / near.length);
      return [last, Math.max(ball, depths[row][1] - CAMERA_LEAD_FEET)];
    });
  }

  /** @param {number} second @returns {number} the last row at or before it */
  rowAt(second) {
    let [low, high] = [0, this.last];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.data.seconds[middle] <= second) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** @param {number} second @returns {number} a row, with the share of the way to the next */
  placeAt(second) {
    const [row, { seconds }] = [this.rowAt(second), this.data];
    return row === this.last
      ? row
      : row + clamp((second - seconds[row]) / (seconds[row + 1] - seconds[row]), 0, 1);
  }

  /** Positions interpolated between two frames, for drawing only. @param {number} place */
  between(place) {
    const { xy, ball, cut } = this.data;
    const row = Math.floor(place);
    const next = row === this.last || cut[row + 1] ? row : row + 1;
    /** @template {number[]} T @param {T} from @param {T} to */
    const blend = (from, to) =>
      /** @type {T} */ (from.map((value, axis) => value + (to[axis] - value) * (place - row)));
    return {
      players: xy[row].map((spot, slot) => blend(spot, xy[next][slot])),
      ball: blend(ball[row], ball[next]),
      focus: blend(this.focus[row], this.focus[next]),
    };
  }

  /**
   * The recent spots of the ten and of the ball, each leading up to where he is shown.
   * @param {number} row @param {number[][]} shown @param {boolean} dragged whether they take their past with them
   * @returns {Point[][]}
   */
  trails(row, shown, dragged) {
    const { xy, ball, cut, seconds } = this.data;
    const first = Math.max(this.rowAt(seconds[row] - TRAIL_SECONDS), cut.lastIndexOf(true, row));
    const past = xy.slice(first, row + 1).map((ten, step) => [...ten, ball[first + step]]);
    return shown.map(([x, y], index) => {
      const [fromX, fromY] = dragged ? past[row - first][index] : [x, y];
      const spots = [...past.map((all) => all[index]), [fromX, fromY]];
      return spots.map(([pastX, pastY]) => [pastX + x - fromX, pastY + y - fromY]);
    });
  }

  /** @param {number} row @returns {import("./matchups.js").Guarding} */
  guarding(row) {
    const { defenders, switched, helper } = this.data.guarding;
    return { defenders: defenders[row], switched: switched[row], helper: helper[row] };
  }

  /** @param {number} row */
  lineup(row) {
    return this.data.lineups[this.data.lineup[row]];
  }

  /** @param {number} row @returns {Scene | null} what the model read in it */
  scene(row) {
    const { data } = this;
    const index = this.scoredRows.indexOf(row);
    if (index < 0) return null;
    /** @param {number} first @param {number} count of coordinates */
    const mover = (first, count) => {
      const [now, ...past] = data.lags.map((lag, step) => {
        const start = (index * data.lags.length + step) * COORDINATES + first;
        const stored = Array.from({ length: count }, (_, axis) =>
          this.history.getInt16(2 * (start + axis), true),
        );
        return [lag, ...stored.map((value) => (value === UNKNOWN ? NaN : value / 100))];
      });
      const path = past.filter((point) => !Number.isNaN(point[1]));
      return { x: now[1], y: now[2], z: now[3], path: path.length ? path : undefined };
    };
    const ten = this.lineup(row).ids.map((id, slot) => ({
      ...mover(2 * slot, 2),
      player_id: id || undefined,
    }));
    return {
      format: data.format,
      handler: data.handler[row],
      held_seconds: data.held_seconds[row],
      shot_clock: data.shot_clock[row],
      offense: ten.slice(0, 5),
      defense: ten.slice(5),
      period: data.period,
      game_clock: data.game_clock[row],
      offense_team_id: data.team_ids[0] || undefined,
      defense_team_id: data.team_ids[1] || undefined,
      ball: mover(20, 3),
    };
  }
}
