/**
 * Paints SVG elements on a canvas, so that a video's frames are the court's own shapes.
 * Loading each frame as an image instead is several times slower, and an image cannot use the page's font.
 */

import { FONT } from "../shared/palette.js";

/** @typedef {(element: Element, name: string) => string | null} Reader of a presentation attribute */

/** What a child inherits, with SVG's own defaults. */
const INHERITED = {
  fill: "#000",
  "fill-opacity": "1",
  stroke: "none",
  "stroke-width": "1",
  "stroke-opacity": "1",
  "stroke-dasharray": "none",
  "stroke-linecap": "butt",
  "stroke-linejoin": "miter",
  "paint-order": "normal",
  "font-size": "16",
  "font-weight": "400",
  "text-anchor": "start",
};
/** @typedef {typeof INHERITED & {alpha: number}} Style */
const NAMES = /** @type {(keyof typeof INHERITED)[]} */ (Object.keys(INHERITED));
/** @type {Record<string, number>} */
const ANCHORS = { start: 0, middle: 0.5, end: 1 };
const WHOLE = 1e4; // "100%", in pixels: the caller clips

/** @type {Reader} */
const fromAttribute = (element, name) => element.getAttribute(name);
/** For elements that a style sheet colours. Slower. @type {Reader} */
export const fromStyleSheet = (element, name) => getComputedStyle(element).getPropertyValue(name);

/**
 * @param {CanvasRenderingContext2D} context @param {Element} element @param {Reader} read
 * @param {Style} inherited
 */
export function paint(context, element, read = fromAttribute, inherited = { ...INHERITED, alpha: 1 }) {
  const tag = element.localName;
  if (tag === "title" || read(element, "display") === "none" || element.hasAttribute("data-screen-only"))
    return;
  const style = styleOf(element, read, inherited);
  context.save();
  const transforms = /** @type {SVGGraphicsElement} */ (element).transform.baseVal;
  for (let index = 0; index < transforms.numberOfItems; index++) {
    const { a, b, c, d, e, f } = transforms.getItem(index).matrix;
    context.transform(a, b, c, d, e, f);
  }
  if (tag === "g" || tag === "svg") {
    for (const child of element.children) paint(context, child, read, style);
  } else if (tag === "text") paintText(context, element, read, style);
  else {
    const path = outlineOf(element);
    ink(
      context,
      style,
      () => context.fill(path),
      () => context.stroke(path),
    );
  }
  context.restore();
}

/** @param {Element} element @param {Reader} read @param {Style} inherited @returns {Style} */
function styleOf(element, read, inherited) {
  const style = { ...inherited, alpha: inherited.alpha * Number(read(element, "opacity") || 1) };
  for (const name of NAMES) style[name] = read(element, name) || inherited[name];
  return style;
}

/** @param {Element} element @param {string} name */
function lengthOf(element, name) {
  const text = element.getAttribute(name) ?? "0";
  return text === "100%" ? WHOLE : parseFloat(text);
}

/** @param {Element} element */
function outlineOf(element) {
  const [tag, path] = [element.localName, new Path2D()];
  const lengths = (/** @type {string[]} */ ...names) => names.map((name) => lengthOf(element, name));
  if (tag === "path") return new Path2D(element.getAttribute("d") ?? "");
  if (tag === "line") return new Path2D(`M${lengths("x1", "y1", "x2", "y2")}`);
  if (tag === "polyline") return new Path2D(`M${element.getAttribute("points")}`);
  if (tag === "polygon") return new Path2D(`M${element.getAttribute("points")}z`);
  if (tag === "circle") {
    const [x, y, radius] = lengths("cx", "cy", "r");
    path.arc(x, y, radius, 0, 2 * Math.PI);
  } else if (tag === "rect") {
    const [x, y, width, height, radius] = lengths("x", "y", "width", "height", "rx");
    path.roundRect(x, y, width, height, radius);
  } else throw new TypeError(`A video cannot show <${tag}>.`);
  return path;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Element} element
 * @param {Reader} read
 * @param {Style} style
 */
function paintText(context, element, read, style) {
  const runs = [...element.childNodes].map((node) => {
    const [own, text] = [
      node instanceof Element ? styleOf(node, read, style) : style,
      node.textContent ?? "",
    ];
    const font = `${own["font-weight"]} ${parseFloat(own["font-size"]).toFixed(1)}px ${FONT}`;
    if (text) context.font = font;
    return { own, text, font, width: text ? context.measureText(text).width : 0 };
  });
  const y = lengthOf(element, "y") + lengthOf(element, "dy") * parseFloat(style["font-size"]); // dy is in ems
  let x =
    lengthOf(element, "x") - ANCHORS[style["text-anchor"]] * runs.reduce((sum, run) => sum + run.width, 0);
  for (const { own, text, font, width } of runs.filter((run) => run.text)) {
    context.font = font;
    ink(
      context,
      own,
      () => context.fillText(text, x, y),
      () => context.strokeText(text, x, y),
    );
    x += width;
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Style} style
 * @param {() => void} fill
 * @param {() => void} stroke
 */
function ink(context, style, fill, stroke) {
  const filling = () => {
    context.globalAlpha = style.alpha * Number(style["fill-opacity"]);
    if (style.fill === "none" || !context.globalAlpha) return;
    context.fillStyle = style.fill;
    fill();
  };
  const stroking = () => {
    if (style.stroke === "none") return;
    context.globalAlpha = style.alpha * Number(style["stroke-opacity"]);
    context.strokeStyle = style.stroke;
    context.lineWidth = parseFloat(style["stroke-width"]);
    context.lineCap = /** @type {CanvasLineCap} */ (style["stroke-linecap"]);
    context.lineJoin = /** @type {CanvasLineJoin} */ (style["stroke-linejoin"]);
    context.setLineDash((style["stroke-dasharray"].match(/[\d.]+/g) ?? []).map(Number));
    stroke();
  };
  for (const step of style["paint-order"].startsWith("stroke") ? [stroking, filling] : [filling, stroking])
    step();
}
