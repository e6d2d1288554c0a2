/** The court itself: one SVG that draws a picture. */

import { Camera } from "./camera.js";
import { html, set, svg } from "../shared/dom.js";
import { floorOf } from "./floor.js";
import { Lines, shortOf } from "./lines.js";
import { FONT, paletteOf } from "../shared/palette.js";
import { Placer } from "./placer.js";
import { Tokens } from "./tokens.js";

/** @import {Geometry, Picture, Point} from "../shared/types.js" */

export class Board {
  editable = true;
  /** Whether Tab reaches the players of a board that is not editable. */
  pickable = false;
  tokens = new Tokens();
  /** For overlays: in feet under the court's lines, and in pixels under and over the players. */
  layers = { floor: svg("g"), under: svg("g"), over: svg("g") };
  #lines = new Lines();
  #apron = svg("rect", { width: "100%", height: "100%" });
  #floor = svg("g");
  image = svg(
    "svg",
    { "font-family": FONT, "text-anchor": "middle", role: "group", "aria-label": "Court" },
    this.#apron,
    this.#floor,
    this.layers.under,
    this.tokens.beneath,
    this.#lines.strokes,
    this.tokens.names,
    this.#lines.labels,
    this.tokens.bodies,
    this.layers.over,
  );
  element = html("div", { class: "stage" }, this.image);

  /** @param {Geometry} geometry @param {() => void} onResize */
  constructor(geometry, onResize) {
    this.camera = new Camera(geometry);
    this.placer = new Placer(this.camera);
    this.palette = paletteOf(this.element);
    new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width || !contentRect.height) return;
      this.camera.width = contentRect.width;
      this.camera.height = contentRect.height;
      onResize();
    }).observe(this.element);
  }

  /** Take the page's theme. */
  paint() {
    const palette = paletteOf(this.element);
    if (palette === this.palette && this.#floor.firstChild) return;
    this.palette = palette;
    const [wood, lines] = floorOf(this.camera.geometry, palette);
    set(this.#apron, { fill: palette.apron });
    this.#floor.replaceChildren(wood, this.layers.floor, lines);
  }

  /** @param {Picture} picture @param {Point[]} keepClear pixels that labels should stay off */
  draw(picture, keepClear = []) {
    const { camera, placer, tokens } = this;
    const spots = picture.players.map((spot) => camera.pinned(spot));
    set(this.#floor, { transform: camera.transform });
    placer.start(spots);
    for (const point of [camera.pixels(camera.geometry.rim), ...keepClear])
      placer.avoid(point, camera.radius);
    // Names keep off the ends of the passing lines.
    for (const spot of picture.numbers ? spots.slice(0, 5) : []) {
      placer.avoid(
        shortOf(spots[picture.handler], spot, camera.radius + camera.fontSize / 2),
        camera.fontSize / 2,
      );
    }
    tokens.draw(this, picture, spots);
    tokens.drawNames(this, picture, spots, [0, 1, 2, 3, 4]);
    this.#lines.draw(this, picture, spots);
    tokens.drawNames(this, picture, spots, [5, 6, 7, 8, 9]);
  }

  /** @param {MouseEvent} event @returns {Point} the pointer, in the camera's pixels */
  pointer({ clientX, clientY }) {
    const { left, top } = this.image.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
}
