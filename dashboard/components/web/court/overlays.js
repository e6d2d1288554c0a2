/** What a still court adds to its picture: halos, suggested moves, a heat map, and each player's velocity. */

import { arrow, clamp, html, pair, set, svg } from "../shared/dom.js";
import { follow } from "./input.js";
import { heatColour } from "../shared/palette.js";
import { steered, tenOf, velocityOf } from "./scene.js";
import { slotName } from "../shared/words.js";

/** @import {Point, Scene} from "../shared/types.js" */
/** @import {Board} from "./board.js" */
/** @import {Court} from "./court.js" */
/**
 * @typedef {object} Heat
 * @property {number[]} x the cells' centres
 * @property {number[]} y
 * @property {(number | null)[][]} heat by y and x, from -1 to 1; null is not drawn
 * @property {boolean[][]} greyed
 * @property {Point | null} best
 * @property {string[]} legend what the cold and the hot end mean
 */

const ARROW_SECONDS = 0.45; // an arrow is as long as the ground he covers in this time
const TOP_SPEED = 28; // ft/s: a sprint
const WALKING_SPEED = 1.5; // slower than this, only the selected player shows his arrow
const CELL_PIXELS = 8;

/** Where a velocity's arrow starts and ends: from the token's edge, so that a slow one still shows.
 * @param {Board} board @param {Point} spot in feet @param {Point} velocity @returns {Point[]} pixels */
function arrowEnds({ camera }, spot, velocity) {
  const [[x, y], [vx, vy]] = [camera.pinned(spot), camera.toScreen(velocity)];
  const angle = Math.atan2(vy, vx);
  const reaches = [camera.radius + 1, restPixels(camera) + Math.hypot(vx, vy) * ARROW_SECONDS * camera.scale];
  return reaches.map((reach) => [x + reach * Math.cos(angle), y + reach * Math.sin(angle)]);
}

/** @param {{radius: number}} camera @returns {number} how far from his centre a standing player's handle is */
const restPixels = ({ radius }) => radius + 9;

/** @param {Board} board @param {Point[]} players @param {number[] | null} halos from -1 to 1 */
export function halosOf({ camera, palette }, players, halos) {
  return (halos ?? []).flatMap((strength, slot) => {
    const [cx, cy] = camera.pinned(players[slot]);
    const look = {
      cx,
      cy,
      fill: palette.worth[strength < 0 ? 0 : 2],
      "fill-opacity": 0.12 + 0.16 * Math.abs(strength),
    };
    const rings = [1, 0.6].map((share) => {
      return svg("circle", { ...look, r: camera.radius * (1 + 1.6 * share * Math.sqrt(Math.abs(strength))) });
    });
    return svg("g", { "data-halo": slotName(slot), "data-strength": strength }, ...rings);
  });
}

/** @param {Board} board @param {Point[]} players @param {Point[] | null} velocities of the attackers */
export function suggestionsOf(board, players, velocities) {
  const look = { fill: "none", stroke: board.palette.accent, "stroke-width": 3, "stroke-linecap": "round" };
  return (velocities ?? []).map((velocity, slot) => {
    const [from, to] = arrowEnds(board, players[slot], velocity);
    const d = Math.hypot(...velocity) < WALKING_SPEED / 3 ? "" : arrow(from, to, 9);
    return svg("path", { ...look, d, "stroke-linejoin": "round", "data-suggestion": slotName(slot) });
  });
}

/** @param {number} width @param {number} height @returns {[HTMLCanvasElement, CanvasRenderingContext2D]} */
function canvasOf(width, height) {
  const canvas = html("canvas", { width, height });
  return [canvas, /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"))];
}

/** @param {Board} board @param {Heat | null} map @returns {SVGElement[]} in feet */
export function heatOf({ palette }, map) {
  if (!map) return [];
  const [cells, dabber] = canvasOf(map.x.length, map.y.length);
  const [canvas, brush] = canvasOf(map.x.length * CELL_PIXELS, map.y.length * CELL_PIXELS);
  map.heat.forEach((values, row) => {
    values.forEach((heat, column) => {
      if (heat === null) return;
      const greyed = map.greyed[row][column];
      dabber.fillStyle = greyed ? palette.soft : heatColour(palette, Math.sign(heat));
      dabber.globalAlpha = greyed ? 0.3 : 0.06 + 0.5 * Math.abs(heat);
      dabber.fillRect(column, row, 1, 1);
      // Hatched as well as grey, so that it cannot be read as a value.
      Object.assign(brush, { fillStyle: palette.soft, globalAlpha: 0.3 });
      for (let step = 0; greyed && step < CELL_PIXELS; step++)
        brush.fillRect(column * CELL_PIXELS + step, row * CELL_PIXELS + step, 1.5, 1.5);
    });
  });
  brush.globalAlpha = 1;
  if (cells.width && cells.height) brush.drawImage(cells, 0, 0, canvas.width, canvas.height); // smoothed
  const [[x, width], [y, height]] = [map.x, map.y].map((centres) => {
    const cell = centres.length > 1 ? centres[1] - centres[0] : 1;
    return [centres[0] - cell / 2, cell * centres.length];
  });
  const place = { x, y, width, height, preserveAspectRatio: "none" };
  return [svg("image", { ...place, href: canvas.toDataURL(), "data-testid": "heat" })];
}

/** @param {Board} board @param {Point | null | undefined} spot @returns {SVGElement[]} a cross that nothing hides */
export function crossOf({ camera, palette }, spot) {
  if (!spot) return [];
  const d = "M-6-6 6 6M-6 6 6-6";
  const look = { "stroke-linecap": "round", "pointer-events": "none", "data-testid": "best-spot" };
  const outline = svg("path", { d, stroke: palette.card, "stroke-width": 7 });
  const cross = svg("path", { d, stroke: palette.ink, "stroke-width": 3 });
  return [svg("g", { ...look, transform: `translate(${pair(camera.pixels(spot))})` }, outline, cross)];
}

/** An arrow for each player, whose tip sets his speed and direction. */
export class Velocities {
  #ten = Array.from({ length: 10 }, (_, slot) => ({
    shaft: svg("path", {
      fill: "none",
      "stroke-width": 1.8,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    }),
    handle: svg("circle", { "data-velocity": slotName(slot), "data-handle": true, "stroke-width": 1.5 }),
  }));
  shafts = svg("g", {}, ...this.#ten.map(({ shaft }) => shaft));

  /** @param {Court} court */
  constructor(court) {
    this.court = court;
    this.#ten.forEach(({ handle }, slot) => {
      handle.append(svg("title", {}, "Drag to set his speed and direction"));
      handle.addEventListener("pointerdown", (press) => this.#steer(press, slot));
      court.board.layers.over.append(handle);
    });
  }

  /** @param {Scene} scene @param {boolean} shown @returns {Point[]} the tips, in pixels */
  draw(scene, shown) {
    const { board, selected } = this.court;
    const spots = tenOf(scene).map(({ x, y }) => board.camera.pinned([x, y]));
    return tenOf(scene).flatMap((player, slot) => {
      const [{ shaft, handle }, velocity] = [this.#ten[slot], velocityOf(player)];
      const [from, to] = arrowEnds(board, [player.x, player.y], velocity ?? [0, 0]);
      const [speed, chosen] = [Math.hypot(...(velocity ?? [0])), slot === selected && board.editable];
      const visible = shown && (speed >= WALKING_SPEED || chosen);
      // A tip that lies on another player would take presses meant for him.
      const clear = spots.every(([x, y]) => Math.hypot(x - to[0], y - to[1]) > board.camera.radius + 6);
      set(shaft, { d: visible && speed ? arrow(from, to, 7) : "", stroke: board.palette.soft });
      set(handle, {
        display: visible && board.editable && (chosen || clear) ? null : "none",
        transform: `translate(${pair(to)})`,
        r: 8,
        fill: board.palette.accent,
        "fill-opacity": chosen ? 0.25 : 0,
        stroke: chosen ? board.palette.accent : "none",
        "stroke-dasharray": velocity ? null : "2 2",
      });
      return visible ? [to] : [];
    });
  }

  /** @param {PointerEvent} press @param {number} slot */
  #steer(press, slot) {
    const { court } = this;
    const [editor, { camera }] = [court.startEditing(), court.board];
    if (!editor || press.button !== 0) return;
    const { x, y } = tenOf(editor.shown)[slot];
    const centre = camera.pinned([x, y]);
    court.selected = slot;
    /** @param {Point} pointer */
    const onMove = (pointer) => {
      const [right, down] = [pointer[0] - centre[0], pointer[1] - centre[1]];
      const reach = Math.hypot(right, down) || 1;
      const speed = clamp((reach - restPixels(camera)) / camera.scale / ARROW_SECONDS, 0, TOP_SPEED);
      editor.preview(
        steered(editor.scene, slot, camera.toCourt([(speed * right) / reach, (speed * down) / reach])),
      );
    };
    follow(court, press, onMove, () => editor.commit());
  }
}
