/** Every step of a drawing on one sheet, as PNG or SVG. */

import { download } from "../court/download.js";
import { set, svg } from "../shared/dom.js";
import { FONT } from "../shared/palette.js";
import { describe, layOut } from "./moves.js";
import { KIND_NAMES, sampleOf } from "./notation.js";
import { Whiteboard } from "./whiteboard.js";

/** @import {Cast, Drawing, Kind} from "./types.js" */

const [WIDTH, HEIGHT, GAP, LINE] = [600, 480, 16, 19]; // pixels: of a step's court, and of a line of text
const KEY_WIDTH = 98;

/**
 * @param {Element} parent on the page, to take its theme and measure text in
 * @param {Drawing} drawing @param {Cast & {geometry: Whiteboard["geometry"]}} data
 * @param {string[]} caption @param {string} name @param {"png" | "svg"} kind
 */
export async function downloadDiagram(parent, drawing, data, caption, name, kind) {
  const board = new Whiteboard(data.geometry, () => {});
  parent.append(set(board.element, { style: "position:fixed;width:0;height:0" }));
  Object.assign(board.camera, { width: WIDTH, height: HEIGHT });
  board.editable = false;
  board.paint();
  board.frame(drawing);
  const { palette } = board;
  const { moves } = layOut(drawing, data.geometry);
  const steps = moves.length ? [...new Set(moves.map(({ step }) => step))] : [0];
  const words = steps.map((step) =>
    moves.filter((move) => move.step === step).map((move) => describe(move, data.people)),
  );
  const across = steps.length === 4 ? 2 : Math.min(steps.length, 3);
  const rowHeight = HEIGHT + LINE * (2 + Math.ceil(Math.max(...words.map(({ length }) => length)) / 2));
  const [width, top] = [GAP + across * (WIDTH + GAP), GAP + Math.ceil(steps.length / across) * rowHeight];

  const panels = steps.map((step, index) => {
    board.showStep(drawing, data, step);
    const court = set(/** @type {SVGElement} */ (board.image.cloneNode(true)), {
      width: WIDTH,
      height: HEIGHT,
      y: LINE,
    });
    const lines = words[index].map((text, line) =>
      svg("text", { x: ((line % 2) * WIDTH) / 2, y: HEIGHT + LINE * (2 + Math.floor(line / 2)) }, text),
    );
    const corner = [GAP + (index % across) * (WIDTH + GAP), GAP + Math.floor(index / across) * rowHeight];
    const heading = svg("text", { y: 12, "font-weight": 650 }, `Step ${index + 1}`);
    return svg("g", { transform: `translate(${corner})` }, heading, court, ...lines);
  });
  const key = Object.entries(KIND_NAMES).map(([each, text], index) =>
    svg(
      "g",
      { transform: `translate(${GAP + index * KEY_WIDTH} ${top})` },
      sampleOf(/** @type {Kind} */ (each), each === "shot" ? palette.accent : palette.ink),
      svg("text", { x: 40, y: 14, "font-size": 12 }, text),
    ),
  );
  const paper = svg("rect", { width: "100%", height: "100%", fill: palette.card });
  const image = svg(
    "svg",
    { "font-family": FONT, "font-size": 14, fill: palette.ink },
    paper,
    ...panels,
    ...key,
  );
  board.element.append(image);
  await download(
    { image, palette, camera: { width, height: top + LINE + 6, fontSize: 16 } },
    caption,
    name,
    kind,
  );
  board.element.remove();
}
