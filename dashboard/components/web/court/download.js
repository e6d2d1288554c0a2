/** The court as it stands, as a file for a slide. */

import { html, set, svg } from "../shared/dom.js";

/** @import {Board} from "./board.js" */
/** @typedef {Pick<Board, "image" | "palette"> & {camera: {width: number, height: number, fontSize: number}}} Sheet */

const PNG_WIDTH = 2400; // sharp on a 1920-pixel slide
const CAPTION_PIXELS = 46;

/** @param {Sheet} board @param {string[]} caption a title and a line beneath it */
function captioned({ image, camera, palette }, [title, detail]) {
  const copy = /** @type {SVGSVGElement} */ (image.cloneNode(true));
  // Where the page's font is missing, a wider one would spill out of its labels.
  const shown = image.querySelectorAll("text");
  copy.querySelectorAll("text").forEach((text, index) => {
    const length = shown[index].getComputedTextLength();
    if (length) set(text, { textLength: length.toFixed(1), lengthAdjust: "spacingAndGlyphs" });
  });
  copy
    .querySelectorAll('[display="none"], [data-handle], [data-screen-only]')
    .forEach((hidden) => hidden.remove());
  const [width, top] = [Math.round(camera.width), Math.round(camera.height)];
  const zoom = Math.max(camera.fontSize / 13, 1);
  const height = top + Math.floor(CAPTION_PIXELS * zoom);
  /** @param {string} text @param {number} size @returns {number} a size at which it fits the width */
  const fitting = (text, size) => Math.min(size, (width / zoom - 24) / (0.55 * text.length));
  copy.append(
    svg(
      "g",
      {
        "text-anchor": "start",
        fill: palette.ink,
        transform: `translate(${12 * zoom} ${top}) scale(${zoom})`,
      },
      svg("rect", { x: -12, width, height: CAPTION_PIXELS, fill: palette.card }),
      svg("text", { y: 19, "font-size": fitting(title, 14), "font-weight": 650 }, title),
      svg("text", { y: 36, "font-size": fitting(detail, 12), fill: palette.soft }, detail),
    ),
  );
  set(copy, { width, height, viewBox: `0 0 ${width} ${height}` });
  return { text: new XMLSerializer().serializeToString(copy), width, height };
}

/** @param {Sheet} board @param {string[]} caption @param {string} name @param {"png" | "svg"} kind */
export async function download(board, caption, name, kind) {
  const { text, width, height } = captioned(board, caption);
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  if (kind === "png") {
    const picture = html("img", { src: href });
    await picture.decode();
    const canvas = html("canvas", { width: PNG_WIDTH, height: Math.round((PNG_WIDTH * height) / width) });
    canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL("image/png");
  }
  saveFile(href, name, kind);
}

/** @param {string} href @param {string} name @param {string} kind the file's ending */
export function saveFile(href, name, kind) {
  html("a", { href, download: `${name.replace(/[^\p{L}\p{N}_-]+/gu, "-")}.${kind}` }).click();
}
