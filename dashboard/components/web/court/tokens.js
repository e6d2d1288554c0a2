/** The ten players and the ball, with their names, origins and trails. The offense is solid, the defense hollow. */

import { changeDetector, pair, set, svg, through, write } from "../shared/dom.js";
import { inkOn, teamColour } from "../shared/palette.js";
import { around, textWidth } from "./placer.js";
import { slotName } from "../shared/words.js";

/** @import {Picture, Point} from "../shared/types.js" */
/** @import {Board} from "./board.js" */

const TOUCH_PIXELS = 20; // the least radius that a finger can hit

/** @param {number} slot */
function tokenOf(slot) {
  const parts = {
    reach: svg("circle", { fill: "#000", "fill-opacity": 0 }),
    ring: svg("circle", { "data-screen-only": true, fill: "none", "stroke-width": 2 }),
    body: svg("circle"),
    jersey: svg("text", { dy: "0.34em", "font-weight": 700 }),
    title: svg("title"),
  };
  return {
    ...parts,
    group: svg("g", { "data-player": slotName(slot), role: "button" }, ...Object.values(parts)),
    name: svg("text", { dy: "0.32em", "font-weight": slot < 5 ? 650 : 450 }),
    origin: svg("circle", { "data-ghost": slotName(slot), "stroke-dasharray": "3 3", "fill-opacity": 0.14 }),
    tether: svg("path", { "stroke-dasharray": "2 4" }),
  };
}

export class Tokens {
  ten = Array.from({ length: 10 }, (_, slot) => tokenOf(slot));
  #trails = Array.from({ length: 11 }, () => svg("path"));
  #shadow = svg("circle", { fill: "#000", opacity: 0.2 });
  ball = svg(
    "g",
    { "data-testid": "ball", stroke: "#5c2607", "stroke-width": 0.14 },
    svg("circle", { r: 1 }),
    svg("path", { d: "M-1 0H1M0-1V1M-.7-.7Q-.1 0-.7.7M.7-.7Q.1 0 .7.7", fill: "none", "stroke-width": 0.09 }),
  );
  beneath = svg(
    "g",
    { "stroke-width": 1.4, "stroke-linecap": "round", "stroke-linejoin": "round" },
    svg(
      "g",
      { "data-testid": "trails", fill: "none", "stroke-opacity": 0.33, "stroke-width": 2.5 },
      ...this.#trails,
    ),
    ...this.ten.flatMap((token) => [token.tether, token.origin]),
    this.#shadow,
  );
  names = svg(
    "g",
    {
      "pointer-events": "none",
      "paint-order": "stroke",
      "stroke-width": 3,
      "stroke-opacity": 0.75,
      "stroke-linejoin": "round",
    },
    ...this.ten.map((token) => token.name),
  );
  bodies = svg("g", {}, ...this.ten.map((token) => token.group).reverse(), this.ball);
  #isNewLook = changeDetector();

  /** @param {Board} board @param {Picture} picture @param {Point[]} spots in pixels */
  draw(board, picture, spots) {
    const { camera, palette } = board;
    const look = [picture.people, picture.kits, picture.selected, palette, board.editable, board.pickable];
    if (this.#isNewLook(...look, camera.radius, camera.fontSize)) this.#dress(board, picture);

    this.ten.forEach(({ group, origin, tether }, slot) => {
      const [x, y] = picture.players[slot];
      set(group, {
        transform: `translate(${pair(spots[slot])})`,
        opacity: camera.isOutOfView([x, y]) ? 0.45 : null,
        "data-x": x.toFixed(2),
        "data-y": y.toFixed(2),
        "data-handler": slot === picture.handler,
      });
      const was = picture.origins?.[slot];
      const from = was && (was[0] !== x || was[1] !== y) ? camera.pinned(was) : null;
      set(origin, from ? { display: null, cx: from[0], cy: from[1] } : { display: "none" });
      set(tether, { d: from ? through([from, spots[slot]]) : "" });
    });
    this.#trails.forEach((trail, index) => {
      set(trail, { d: through((picture.trails[index] ?? []).map((spot) => camera.pixels(spot))) });
    });
    this.#drawBall(board, picture, spots);
  }

  /** @param {Board} board @param {Picture} picture @param {Point[]} spots @param {number[]} slots */
  drawNames({ camera, placer }, picture, spots, slots) {
    for (const slot of slots) {
      const { name } = this.ten[slot];
      const size = camera.fontSize * (slot < 5 ? 1 : 0.9);
      const width = textWidth(name.textContent ?? "", size) + 2;
      const gap = camera.radius + (slot === picture.handler ? 6 : 2);
      const at =
        !camera.isOutOfView(picture.players[slot]) && // players out of view line up at the edge, with no room for names
        placer.place(slotName(slot), width, size, around(spots[slot], gap, width, size), true);
      set(
        name,
        at ? { display: null, transform: `translate(${pair(at)})`, "font-size": size } : { display: "none" },
      );
    }
  }

  /** @param {Board} board @param {Picture} picture @param {Point[]} spots */
  #drawBall({ camera, placer }, { ball, handler }, spots) {
    set(this.ball, { display: ball ? null : "none" });
    if (!ball) return;
    let [x, y] = camera.pinned(ball);
    if (handler >= 0) {
      // In his hands it sits on his token's edge, where it hides neither his number nor itself.
      const [right, down] = [x - spots[handler][0], y - spots[handler][1]];
      const angle = right || down ? Math.atan2(down, right) : -2.4;
      const reach = Math.max(Math.hypot(right, down), camera.radius * 1.1);
      [x, y] = [spots[handler][0] + reach * Math.cos(angle), spots[handler][1] + reach * Math.sin(angle)];
    }
    const radius = camera.radius * (0.42 + 0.022 * Math.max(ball[2], 0));
    const lift = Math.max(ball[2] - 6, 0) * camera.scale * 0.16;
    set(this.ball, { transform: `translate(${pair([x, y])}) scale(${radius.toFixed(1)})` });
    set(this.#shadow, { transform: `translate(${pair([x + lift, y + lift])})` });
    placer.avoid([x, y], 2 * radius);
  }

  /** @param {Board} board @param {Picture} picture */
  #dress({ camera, palette, editable, pickable }, { people, kits, selected }) {
    const colours = kits.map((kit) => teamColour(palette, kit.colour));
    this.ten.forEach((token, slot) => {
      const [person, attacks, r] = [people[slot], slot < 5, camera.radius];
      const colour = colours[attacks ? 0 : 1];
      const about = person.name + (person.unseen ? " (new to the model)" : "");
      set(token.group, { "aria-label": about, tabindex: editable || pickable ? 0 : null, "data-unseen": person.unseen });
      set(token.reach, { r: Math.max(r, TOUCH_PIXELS) });
      set(token.ring, { r: r + 4, stroke: slot === selected ? palette.accent : "none" });
      set(token.body, {
        r: attacks ? r : r - 1.3,
        fill: attacks ? colour : palette.card,
        stroke: attacks ? "#ffffff" : colour,
        "stroke-width": attacks ? 1.3 : 2.6,
      });
      set(token.jersey, { fill: attacks ? inkOn(colour) : palette.ink, "font-size": r * 1.02 });
      set(token.name, { fill: attacks ? palette.ink : palette.soft });
      set(token.origin, { r, stroke: colour, fill: colour });
      set(token.tether, { stroke: colour });
      set(this.#trails[slot], { stroke: colour });
      write(token.jersey, person.jersey);
      write(token.name, person.short + (person.unseen ? "*" : ""));
      write(token.title, about);
    });
    set(this.#trails[10], { stroke: palette.ball, "stroke-opacity": 0.7, "stroke-dasharray": "0.1 5" });
    set(this.#shadow, { r: camera.radius * 0.42 });
    set(this.ball, { fill: palette.ball });
    set(this.names, { stroke: palette.floor });
  }
}
