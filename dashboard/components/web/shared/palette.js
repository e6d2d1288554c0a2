/** Colours. The court's are written into its SVG, so that a download looks like the screen. */

import { clamp, html } from "./dom.js";

/** Expected points at the cold end, the middle and the hot end of the scale. */
export const WORTH_POINTS = [0.8, 1.0, 1.2];
export const FONT = '"Source Sans", "Source Sans 3", Calibri, Carlito, "Helvetica Neue", Arial, sans-serif';

export const LIGHT = {
  dark: false,
  apron: "#e9dcc3",
  floor: "#f8f0e0",
  paint: "#eee0c4",
  line: "#b9a37c",
  ink: "#18202e",
  soft: "#5b6372",
  card: "#ffffff",
  accent: "#d9480f",
  ball: "#f4801f",
  worth: ["#1565c0", "#8b8794", "#d7301f"], // blue to red reads with every kind of colour blindness
};
/** @type {typeof LIGHT} */
export const DARK = {
  dark: true,
  apron: "#141a25",
  floor: "#1c2433",
  paint: "#242f43",
  line: "#74849f",
  ink: "#eef1f6",
  soft: "#9ba6b8",
  card: "#0e131b",
  accent: "#f76b1c",
  ball: "#ff9433",
  worth: ["#4aa3ff", "#9a9fae", "#ff5f45"],
};
/** @typedef {typeof LIGHT} Palette */

/** @param {string} colour as #rrggbb */
const channels = (colour) => [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));

/** @param {number[]} rgb @returns {number} 0 for black to 1 for white */
const brightness = ([red, green, blue]) => (0.299 * red + 0.587 * green + 0.114 * blue) / 255;

/** @param {string} from @param {string} to @param {number} share */
function mix(from, to, share) {
  const end = channels(to);
  const mixed = channels(from).map((value, index) => Math.round(value + (end[index] - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {Element} element whose text has the theme's colour */
export function paletteOf(element) {
  const text = getComputedStyle(element).color.match(/[\d.]+/g) ?? [];
  return brightness(text.map(Number)) > 0.5 ? DARK : LIGHT;
}

/** @param {Palette} palette @param {number} heat from -1, cold, to 1, hot */
export function heatColour({ worth }, heat) {
  return mix(worth[1], worth[heat < 0 ? 0 : 2], Math.min(Math.abs(heat), 1));
}

/** @param {Palette} palette @param {number} points */
export function worthColour(palette, points) {
  return heatColour(palette, (points - WORTH_POINTS[1]) / (WORTH_POINTS[2] - WORTH_POINTS[1]));
}

/** A team's colour, lightened or darkened until it stands out from the floor.
 * @param {Palette} palette @param {string} colour */
export function teamColour(palette, colour) {
  const light = brightness(channels(colour));
  if (palette.dark) return mix(colour, "#ffffff", clamp((0.4 - light) / (1 - light), 0, 1) || 0);
  return mix(colour, "#000000", clamp(1 - 0.6 / light, 0, 1));
}

/** @param {"span" | "small"} tag @param {Palette} palette @param {string} colour @param {string} name */
export const teamLabel = (tag, palette, colour, name) =>
  html(tag, { class: "team attacks", style: `--team:${teamColour(palette, colour)}` }, name);

/** @param {string} background */
export const inkOn = (background) => (brightness(channels(background)) > 0.6 ? "#11161f" : "#ffffff");
