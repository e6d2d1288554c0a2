/** A drawing's strokes placed on the court, by the rules of `qball/analysis/drawing/moves.py`. */

/** @import {Geometry, Person, Point} from "../shared/types.js" */
/** @import {Drawing, Move, Stage} from "./types.js" */

/** @param {number[]} first @param {number[]} second */
export const distance = (first, second) => Math.hypot(first[0] - second[0], first[1] - second[1]);

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export const between = ([x, y], to, share) => [x + (to[0] - x) * share, y + (to[1] - y) * share];

/** @param {Point[]} line
 * @param {Point} spot @returns the nearest point of the line, and the index of the next */
export function nearestOn(line, spot) {
  const candidates = line.slice(1).map((to, index) => {
    const from = line[index];
    const along = (spot[0] - from[0]) * (to[0] - from[0]) + (spot[1] - from[1]) * (to[1] - from[1]);
    const point = between(from, to, Math.min(Math.max(along / distance(from, to) ** 2 || 0, 0), 1));
    return { point, next: index + 1, gap: distance(point, spot) };
  });
  return candidates.reduce((best, each) => (each.gap < best.gap ? each : best));
}

/** @param {Move} move */
export const isOnFoot = ({ kind }) => kind === "cut" || kind === "dribble" || kind === "screen";

/**
 * @param {Drawing} drawing @param {Geometry & {inbounder_feet: number}} geometry
 * @returns {{moves: Move[], stages: Stage[]}} a stage before each step, and one after the last
 */
export function layOut({ scene, steps, shot }, { length, width, rim, inbounder_feet }) {
  const spots = scene.offense.map(({ x, y }) => /** @type {Point} */ ([x, y]));
  let holder = scene.handler;
  const [x, y] = spots[holder];
  let inbounding = Math.max(-x, x - length, -y, y - width) >= inbounder_feet;
  /** @type {Move[]} */
  const moves = [];
  const stages = [{ spots: [...spots], holder, inbounding }];
  steps.forEach((strokes, step) => {
    strokes.forEach(({ kind, player, path }, index) => {
      const hasBall = player === holder;
      if (path?.length && !(hasBall && inbounding)) {
        const shown = hasBall ? "dribble" : kind === "screen" ? kind : "cut";
        moves.push({ step, index, kind: shown, player, receiver: -1, line: [spots[player], ...path] });
        spots[player] = path[path.length - 1];
      } else if (!path?.length && !hasBall) {
        const line = [spots[holder], spots[player]];
        moves.push({
          step,
          index,
          kind: kind === "hand_off" ? kind : "pass",
          player: holder,
          receiver: player,
          line,
        });
        [holder, inbounding] = [player, false];
      }
    });
    stages.push({ spots: [...spots], holder, inbounding });
  });
  if (shot && !inbounding) {
    const line = [spots[holder], rim];
    moves.push({ step: steps.length - 1, index: -1, kind: "shot", player: holder, receiver: -1, line });
  }
  return { moves, stages };
}

const VERBS = {
  cut: "cuts",
  dribble: "dribbles",
  screen: "screens",
  pass: "passes to",
  hand_off: "hands off to",
  shot: "shoots",
};

/** @param {Move} move @param {Person[]} people */
export const describe = ({ kind, player, receiver }, people) =>
  `${people[player].short} ${VERBS[kind]} ${people[receiver]?.short ?? ""}`.trim();
