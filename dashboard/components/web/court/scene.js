/** Edits of a scene. Each returns a new scene, and leaves the old one for undo. */

/** @import {Mover, Point, Scene, ScenePlayer} from "../shared/types.js" */

const TRAIL_STEPS = 4;

/** @param {number} value */
const hundredths = (value) => Math.round(value * 100) / 100;

/** @param {Scene} scene */
export const tenOf = (scene) => [...scene.offense, ...scene.defense];

/** @param {Scene} scene @returns {Point[]} */
export const spotsOf = (scene) => tenOf(scene).map(({ x, y }) => [x, y]);

/** The last steps of the ten and of the ball, each leading up to where he is.
 * @param {Scene} scene @returns {Point[][]} */
export function pathsOf(scene) {
  return [...tenOf(scene), scene.ball ?? scene.offense[scene.handler]].map(({ x, y, path }) => {
    const steps = [[0, x, y], ...(path ?? []).slice(0, TRAIL_STEPS)].reverse();
    return steps.map(([, pastX, pastY]) => [pastX, pastY]);
  });
}

/**
 * Change one player, and the ball with him if he has it.
 * @param {Scene} scene @param {number} slot
 * @param {<T extends Mover>(mover: T) => T} change
 * @returns {Scene}
 */
function changed(scene, slot, change) {
  const ten = tenOf(scene).map((player, index) => (index === slot ? change(player) : player));
  const ball = scene.ball && slot === scene.handler ? change(scene.ball) : scene.ball;
  return { ...scene, offense: ten.slice(0, 5), defense: ten.slice(5), ball };
}

/** He takes his recent path with him.
 * @param {Scene} scene @param {number} slot @param {Point} spot */
export function moved(scene, slot, [x, y]) {
  const player = tenOf(scene)[slot];
  const [dx, dy] = [hundredths(x) - player.x, hundredths(y) - player.y];
  /** @param {number} value */
  const exact = (value) => Math.round(value * 1e6) / 1e6;
  return changed(scene, slot, (mover) => ({
    ...mover,
    x: exact(mover.x + dx),
    y: exact(mover.y + dy),
    path: mover.path?.map(([ago, pastX, pastY, ...z]) => [ago, exact(pastX + dx), exact(pastY + dy), ...z]),
  }));
}

/** With each of the ten `moved` to his spot, where he has one.
 * @param {Scene} scene @param {(Point | null)[]} spots @returns {Scene} */
export function allMoved(scene, spots) {
  return spots.reduce((sofar, spot, slot) => (spot ? moved(sofar, slot, spot) : sofar), scene);
}

/** With him standing and moving as he did in `original`.
 * @param {Scene} scene @param {number} slot @param {Scene} original */
export function putBack(scene, slot, original) {
  const { x, y, vx, vy, path } = tenOf(original)[slot];
  return changed(scene, slot, (mover) => ({ ...mover, x, y, vx, vy, path }));
}

/** Give him the ball as a fresh catch, with its position and path unknown.
 * @param {Scene} scene @param {number} slot @returns {Scene} */
export function ballGiven(scene, slot) {
  return slot === scene.handler ? scene : { ...scene, handler: slot, held_seconds: 0, ball: undefined };
}

/** A straight path takes the place of the one he had.
 * @param {Scene} scene @param {number} slot @param {Point} velocity */
export function steered(scene, slot, [vx, vy]) {
  return changed(scene, slot, (mover) => ({
    ...mover,
    vx: hundredths(vx),
    vy: hundredths(vy),
    path: undefined,
  }));
}

/** @param {ScenePlayer} player @returns {Point | null} ft/s, or null where his motion is unknown */
export function velocityOf({ x, y, vx, vy, path }) {
  const latest = path?.filter(([ago]) => ago > 0).sort((a, b) => a[0] - b[0])[0];
  if (latest) return [(x - latest[1]) / latest[0], (y - latest[2]) / latest[0]];
  return vx === undefined || vy === undefined ? null : [vx, vy];
}

/** Whether two scenes say the same, whatever the order of their fields.
 * @param {any} first @param {any} second @returns {boolean} */
export function same(first, second) {
  if (first === second) return true;
  if (!(first instanceof Object && second instanceof Object)) return (first ?? null) === (second ?? null);
  return Object.keys({ ...first, ...second }).every((name) => same(first[name], second[name]));
}
