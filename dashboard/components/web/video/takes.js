/** What a video shows of each kind of play: its frames, its words, and how the court draws it. */

import { Board } from "../court/board.js";
import { MARGIN_FEET } from "../court/camera.js";
import { Clip, shotClockText } from "../court/clip.js";
import { Ghosts } from "../court/ghosts.js";
import { Matchups } from "../court/matchups.js";
import { spotsOf } from "../court/scene.js";
import { shownOf } from "../draw/answer.js";
import { describe, layOut } from "../draw/moves.js";
import { DRAWN_RUN_KEY, RunStrokes } from "../draw/strokes.js";
import { Telestration, stillFootage } from "../film/telestration.js";
import { VALUE_NAMES, amount, worthOf } from "../shared/words.js";

/** @import {Geometry, Measure, Numbers, Scene} from "../shared/types.js" */
/** @import {ClipData, ClipScores} from "../court/clip.js" */
/** @import {Cast} from "../draw/types.js" */
/** @import {DrawnRun} from "../draw/strokes.js" */
/**
 * @typedef {import("../film/telestration.js").Entry | null} Entry
 *
 * @typedef {object} ClipPart A possession, or a simulated run.
 * @property {"clip"} kind
 * @property {ClipData} clip
 * @property {ClipScores | null} scores
 * @property {Entry} [entry]
 * @property {boolean} [factors] the likelihoods are the factor model's
 * @property {{clock: number, json: string} | null} [ghosts]
 * @property {string} [run_of] for a simulated run: the title of the scene that it starts from
 *
 * @typedef {DrawnRun & {kind: "drawn", clip: ClipData, scores: ClipScores | null, entry?: Entry}} DrawnPart
 * @typedef {Cast & {kind: "scene", title: string, badges: string[], scene: Scene, original: Scene,
 *   numbers: Numbers, before: Numbers | null, ids: number[], entry: Entry}} ScenePart
 * @typedef {ClipPart | DrawnPart | ScenePart | {kind: "missing", title: string, why: string}} Part
 *
 * @typedef {object} Readout What stands beside the court in one frame.
 * @property {string} clocks
 * @property {string} value
 * @property {number} told how many of the captions have happened
 * @property {string} [result]
 * @property {number} [share] of the timeline that has played
 *
 * @typedef {object} Take
 * @property {number[]} instants each frame's second
 * @property {string[]} badges
 * @property {string} title
 * @property {string} detail
 * @property {string} note
 * @property {string} valueName
 * @property {string[]} captions
 * @property {string[]} key how to read the court
 * @property {Parameters<import("../court/timeline.js").Timeline["draw"]>} [timeline]
 * @property {() => {board: Board, draw: (second: number) => Readout}} stage
 *
 * @typedef {{full: boolean, trails: boolean, matchups: boolean, measure: Measure}} Display
 */

export const FRAME_RATE = 25;
// The next three are also in `analysis/film/lengths.py`.
const PAUSE_SECONDS = 3; // at an entry's pause
const END_SECONDS = 1; // on the last frame, to read the result
const SCENE_SECONDS = 5;
const NUDGE_SECONDS = 1e-6; // a sum of fractions may fall just short of its frame
const LABELS = { probability: "how likely", points: "expected points", q_ball: "Q-Ball" };

/** @param {number} second @param {number} seconds @returns {number[]} */
const held = (second, seconds) => Array(Math.round(seconds * FRAME_RATE)).fill(second);

/** @param {number} from @param {number} to not included */
const running = (from, to) =>
  Array.from({ length: Math.round((to - from) * FRAME_RATE) }, (_, frame) => from + frame / FRAME_RATE);

/** @param {Measure} measure */
const linesKey = (measure) =>
  `Lines are the handler’s options: wider is likelier, redder is worth more. Labels: ${LABELS[measure]}.`;

/** @param {Cast["people"]} people */
const unseenKey = (people) => (people.some(({ unseen }) => unseen) ? "* New to the model." : "");

/**
 * @param {Exclude<Part, {kind: "missing"}>} part
 * @param {Geometry} geometry
 * @param {Display} display
 * @returns {Take}
 */
export function takeOf(part, geometry, display) {
  if (part.kind === "drawn") return drawnTake(part, display);
  if (part.kind === "scene") return sceneTake(part, geometry, display);
  return clipTake(part, geometry, display);
}

/** @param {ClipPart} part @param {Geometry} geometry @param {Display} display @returns {Take} */
function clipTake(
  { clip: data, scores, entry = null, ghosts: given = null, run_of, factors },
  geometry,
  display,
) {
  const [clip, { seconds, kits }, worth] = [new Clip(data), data, worthOf(display.measure)];
  const [first, last] = [seconds[entry?.first ?? 0], seconds[entry?.last ?? clip.last]];
  const pause = typeof entry?.pause === "number" ? seconds[entry.pause] : null;
  const played =
    pause === null
      ? running(first, last)
      : [...running(first, pause), ...held(pause, PAUSE_SECONDS), ...running(pause, last)];
  const marks = data.marks.filter(({ row, text }) => text && seconds[row] <= last);
  const isRun = run_of !== undefined;
  // A play that stays in the half court needs no zooming, and a still floor makes a far smaller file.
  const deepest = Math.max(
    ...clip.focus.slice(clip.rowAt(first), clip.rowAt(last) + 1).map(([depth]) => depth),
  );
  const steadyDepth = deepest < geometry.length / 2 - MARGIN_FEET ? deepest : null;

  /** @param {number} row */
  const clocks = (row) => {
    const teams = [1 - data.side, data.side].map((team) =>
      `${kits[team].abbreviation} ${data.score[row][team] ?? ""}`.trim(),
    );
    const game = isRun
      ? [`${seconds[row].toFixed(1)} s`]
      : [teams.join(" – "), `${data.period_name} ${data.clock_text[row]}`];
    return [...game, `Shot clock ${shotClockText(data, row)}`].join("  ·  ");
  };

  const stage = () => {
    const [board, matchups] = [new Board(geometry, () => {}), new Matchups()];
    const replay = { board, clip, scores, row: 0, editor: null }; // all that the ghosts read of one
    const ghosts = Object.assign(new Ghosts(/** @type {any} */ (replay)), { clock: given?.clock ?? null });
    ghosts.offer(given);
    board.layers.under.append(ghosts.marks, matchups.lines);
    board.layers.over.append(matchups.labels);
    const drawings = new Telestration(board);

    /** @param {number} second @returns {Readout} */
    const draw = (second) => {
      const place = clip.placeAt(second + NUDGE_SECONDS);
      const row = (replay.row = Math.floor(place));
      const { players, ball, focus } = clip.between(place);
      const picture = {
        ...{ players, ball, kits, handler: data.handler[row], people: clip.lineup(row).people },
        ...{ numbers: scores?.numbers[row] ?? null, measure: display.measure },
        ...{ before: null, origins: null, selected: null },
        trails: display.trails ? clip.trails(row, [...players, ball], false) : [],
      };
      if (display.full) board.camera.showAll();
      else board.camera.showHalf(steadyDepth ?? focus[0], focus[1]);
      board.draw(picture, ghosts.pixelsAt(place));
      matchups.draw(board, picture, display.matchups ? clip.guarding(row) : null);
      ghosts.draw(picture, place);
      drawings.draw(entry, clip, place, picture);
      const value = picture.numbers?.[`scene_${worth}`] ?? scores?.curves[worth][row];
      return {
        clocks: clocks(row),
        value: typeof value === "number" ? amount(value, worth) : "–",
        told: marks.filter((mark) => mark.row <= row).length,
        result: row >= data.result_row ? data.untracked || data.result : "",
        share: place / Math.max(clip.last, 1),
      };
    };
    return { board, draw };
  };

  const usual = given && worth === "points" ? JSON.parse(given.json).usual : null;
  const source = data.scripted ? "Scripted demo" : data.untracked && "Ending not tracked";
  return {
    instants: [...played, ...held(last, END_SECONDS)],
    badges: [isRun ? "Simulated" : source, given ? "Simulated ghosts" : ""],
    title: entry?.title || [run_of, data.title].filter(Boolean).join(" · "),
    detail: entry?.detail || data.story,
    valueName: VALUE_NAMES[worth],
    captions: marks.map(({ text }) => text),
    key: [
      linesKey(display.measure),
      factors ? "Likelihoods are the factor model’s, which sees no movement." : "",
      given ? "Ghosts, and the dashed curve, are the league’s usual defense." : "",
      display.matchups ? "Bands join defenders to their men." : "",
      unseenKey(data.lineups.flatMap(({ people }) => people)),
    ],
    note: [entry?.note, data.note].filter(Boolean).join("\n"),
    timeline: [clip, scores, worth, 0, usual],
    stage,
  };
}

/** Its typical run, told by its steps. @param {DrawnPart} part @param {Display} display @returns {Take} */
function drawnTake(part, display) {
  const { drawing, geometry, people, answer, ending, entry } = part;
  const [column, take] = [
    answer.columns[0],
    clipTake({ ...part, kind: "clip", run_of: "" }, geometry, display),
  ];
  const { run, shot, points, detail } = shownOf(column, ending);
  const moves = layOut(drawing, geometry).moves.filter(
    ({ kind, step }) => kind !== "shot" && run.step.includes(step),
  );
  const steps = [...new Set(moves.map(({ step }) => step))];
  /** @param {number} step */
  const told = (step) =>
    moves.flatMap((move) => (move.step === step ? [describe(move, people)] : [])).join(", ");
  const stage = () => {
    const { board, draw: drawRun } = take.stage();
    const strokes = new RunStrokes(board, geometry);
    /** @param {number} second */
    const draw = (second) => {
      const readout = drawRun(second);
      strokes.draw(drawing, run, second + NUDGE_SECONDS);
      const reached = Math.max(...run.step.filter((_, row) => run.seconds[row] <= second));
      return {
        ...readout,
        value: points,
        told: steps.filter((step) => step <= reached).length,
        result: readout.result && (run.shot ? shot : readout.result),
      };
    };
    return { board, draw };
  };
  const [start] = take.instants;
  return {
    ...take,
    instants: [...held(start, entry && entry.pause === entry.first ? 0 : END_SECONDS), ...take.instants],
    badges: ["Simulated", "Drawn play"],
    title: [drawing.title, column.title].filter(Boolean).join(" · "),
    detail: `${shot}. ${detail}`,
    valueName: "Points for the play",
    captions: steps.map((step) => `${step + 1}. ${told(step)}`),
    key: [
      `${column.meaning.replace(/^./, (first) => first.toUpperCase())}.`,
      "The points are the average of all runs, and this one is typical.",
      linesKey(display.measure),
      DRAWN_RUN_KEY,
      ...answer.cautions,
    ],
    stage,
  };
}

/** @param {ScenePart} part @param {Geometry} geometry @param {Display} display @returns {Take} */
function sceneTake(part, geometry, { measure }) {
  const { title, badges, scene, original, numbers, before, people, kits, ids, entry } = part;
  const [worth, players] = [worthOf(measure), spotsOf(scene)];
  const stage = () => {
    const board = new Board(geometry, () => {});
    const drawings = new Telestration(board);
    const draw = () => {
      const depth = Math.max(...[scene, original].flatMap(spotsOf).map(([x]) => x));
      if (depth > geometry.length / 2 + MARGIN_FEET) board.camera.showAll();
      else board.camera.showHalf(depth + MARGIN_FEET, 0);
      const ball = scene.ball ? [scene.ball.x, scene.ball.y, scene.ball.z] : [...players[scene.handler], 0];
      const shown = { players, ball, handler: scene.handler, people, kits, numbers, before, measure };
      const picture = { ...shown, origins: before && spotsOf(original), trails: [], selected: null };
      board.draw(picture);
      drawings.draw(entry, stillFootage(players, ids), 0, picture);
      const clocks = `Shot clock ${scene.shot_clock?.toFixed(1) ?? "off"}`;
      return { clocks, value: amount(numbers[`scene_${worth}`], worth), told: 0 };
    };
    return { board, draw };
  };
  return {
    instants: held(0, SCENE_SECONDS),
    badges,
    title,
    detail: before ? `${amount(before[`scene_${worth}`], worth)} before the changes` : "",
    valueName: VALUE_NAMES[worth],
    note: entry?.note ?? "",
    captions: [],
    key: [linesKey(measure), unseenKey(people)],
    stage,
  };
}
