/** What a play gives, in the words that Python chose, and the real plays most like it. */

import { html } from "../shared/dom.js";

/** @import {Answer, Column} from "./types.js" */
/** @typedef {{heading: string, summary: string, rows: {when: string, text: string, figure: string}[]}} RealPlays */

/** @param {Column} column @param {"drawn" | "read"} ending */
export const shownOf = ({ drawn, read, is_read_better }, ending) =>
  (ending === "read" && is_read_better && read) || drawn;

/** One ending large, and the other beneath it. @param {Column} column @param {"drawn" | "read"} ending */
export function outcomeOf(column, ending) {
  const [{ drawn, read }, shown] = [column, shownOf(column, ending)];
  const [label, other] = shown === read ? ["As drawn", drawn] : [column.read_label, read];
  return html(
    "div",
    { class: "outcome", "data-testid": "outcome" },
    html(
      "div",
      { class: "headline" },
      html("strong", {}, shown.shot),
      html("b", {}, shown.points),
      html("small", {}, "points"),
    ),
    html("p", { class: "note" }, shown.detail),
    ...(other
      ? [html("p", { class: "other" }, `${label}: ${other.shot}, `, html("b", {}, other.points))]
      : []),
  );
}

/** @param {string[]} lines */
export const cautionsOf = (lines) => lines.map((line) => html("p", { class: "caution" }, line));

/** @param {Answer} answer of one defense @param {"drawn" | "read"} ending */
export const summaryOf = ({ columns: [column], cautions, basis }, ending) => [
  html("small", {}, column.meaning),
  outcomeOf(column, ending),
  ...cautionsOf(cautions),
  html("p", { class: "note" }, basis),
];

const HOW_TO = [
  "Drag a player to make him cut, or dribble if he has the ball.",
  "Drag from the man with the ball to a teammate to pass.",
  "For a screen or a hand-off, pick its tool first.",
  "A step’s strokes happen together. Screens and passes are timed for you.",
  "End with Shot, or leave the ending to the players.",
];

export const howToDraw = () => html("ol", { class: "how-to" }, ...HOW_TO.map((line) => html("li", {}, line)));

/** @param {RealPlays} found @param {(index: number) => void} onOpen */
export function realPlaysOf({ heading, summary, rows }, onOpen) {
  const buttons = rows.map(({ when, text, figure }, index) => {
    const row = html(
      "button",
      { type: "button", class: "found" },
      html("span", {}, text),
      html("span", { title: "How far its players are from yours, on average" }, figure),
      html("small", { class: "name" }, when),
    );
    row.addEventListener("click", () => onOpen(index));
    return row;
  });
  return [
    html("b", {}, heading),
    html("p", { class: "note" }, summary),
    html("div", { class: "list" }, ...buttons),
  ];
}
