/** The numbers beside the court: scoreboard, the scene's value, the options, and each choice against the best. */

import { html, set, write } from "./dom.js";
import { WORTH_POINTS, teamColour, worthColour } from "./palette.js";
import { amount, change, clockText, optionChange, optionName, periodName } from "./words.js";

/** @import {Numbers, Picture} from "./types.js" */
/** @import {Clip, ClipScores, Decision} from "./clip.js" */
/** @import {Palette} from "./palette.js" */

export const VALUE_NAMES = { points: "Expected points", q_ball: "Q-Ball" };

/** @param {string[]} ends what the cold and the hot end of the scale mean */
export function legend(ends = [`${WORTH_POINTS[0].toFixed(1)}`, `${WORTH_POINTS[2].toFixed(1)} points`]) {
  return html("div", { class: "legend" }, ends[0], html("i"), ends[1]);
}

/** @param {Element} element @param {string} text a change, with its sign */
function writeChange(element, text) {
  write(set(element, { "data-sign": text.slice(0, 1) }), text);
}

export class Headline {
  #name = html("span");
  #value = html("b", { "data-testid": "value" });
  #change = html("small", { class: "change" });
  element = html("div", { class: "headline" }, this.#name, this.#change, this.#value);

  /**
   * @param {Numbers | null} numbers @param {Numbers | null} before @param {"points" | "q_ball"} measure
   * @param {number | null} otherwise the value to show without numbers
   */
  draw(numbers, before, measure, otherwise = null) {
    const value = numbers?.[`scene_${measure}`] ?? otherwise;
    write(this.#name, VALUE_NAMES[measure]);
    write(set(this.#value, { "data-value": value }), value === null ? "–" : amount(value, measure));
    writeChange(this.#change, value === null ? "" : change(value, before?.[`scene_${measure}`], measure));
  }
}

export class Scoreboard {
  #teams = [0, 1].map(() => ({ name: html("span"), score: html("b") }));
  #clock = html("b", { "data-testid": "game-clock" });
  #period = html("span");
  #shotClock = html("b", { class: "shot-clock", title: "Shot clock", "data-testid": "shot-clock" });
  element = html(
    "div",
    { class: "scoreboard", "data-testid": "scoreboard" },
    ...this.#teams.map(({ name, score }) => html("div", {}, name, score)),
    html("div", {}, this.#period, this.#clock),
    html("div", {}, html("span", {}, "Shot"), this.#shotClock),
  );

  /** @param {Clip} clip @param {number} row @param {Palette} palette */
  draw({ data }, row, palette) {
    const score = data.score[row < data.result_row ? 0 : 1];
    [1 - data.side, data.side].forEach((team, place) => {
      const kit = data.kits[team]; // the visitors first
      write(
        set(this.#teams[place].name, { style: `--team:${teamColour(palette, kit.colour)}` }),
        kit.abbreviation,
      );
      set(this.#teams[place].name, { class: team === 0 ? "team attacks" : "team" });
      write(this.#teams[place].score, `${score[team] ?? "–"}`);
    });
    write(this.#period, periodName(data.period));
    write(this.#clock, clockText(data.game_clock[row]));
    write(this.#shotClock, data.shot_clock[row]?.toFixed(1) ?? "off");
  }
}

function optionRow() {
  const cells = {
    name: html("span", { class: "name" }),
    likely: html("b"),
    likelyChange: html("small", { class: "change" }),
    worth: html("b"),
    worthChange: html("small", { class: "change" }),
    bar: html("i"),
  };
  return { ...cells, element: html("div", { class: "option" }, ...Object.values(cells)) };
}

export class Options {
  #who = html("span", { class: "name" });
  #worth = html("span");
  #rows = Array.from({ length: 6 }, optionRow);
  #message = html("p", { class: "message" });
  element = html(
    "div",
    { class: "options", "data-testid": "options" },
    html("div", { class: "heading" }, this.#who, html("span", {}, "Likely"), this.#worth),
    ...this.#rows.map((row) => row.element),
    this.#message,
  );

  /** @param {Picture} picture @param {Palette} palette @param {string} otherwise why there are no numbers */
  draw({ numbers, before, people, handler, measure }, palette, otherwise) {
    const worth = measure === "q_ball" ? measure : "points";
    set(this.element, { "data-empty": !numbers, "data-compared": before !== null });
    write(this.#message, numbers ? "" : otherwise);
    write(this.#who, handler < 0 ? "Next second" : `${people[handler].short}, next second`);
    write(this.#worth, worth === "points" ? "Points" : "Q-Ball");
    if (!numbers) return;
    this.#rows.forEach((row, column) => {
      const [likely, colour] = [numbers.probability[column], worthColour(palette, numbers.points[column])];
      set(row.element, { "data-best": column === numbers.best });
      set(row.bar, { style: `transform:scaleX(${likely.toFixed(3)});background:${colour}` });
      write(row.name, optionName(numbers.options[column], people));
      write(row.likely, amount(likely, "probability"));
      write(row.worth, amount(numbers[worth][column], worth));
      writeChange(row.likelyChange, optionChange(numbers, before, column, "probability"));
      writeChange(row.worthChange, optionChange(numbers, before, column, worth));
    });
  }
}

export class Decisions {
  #list = html("div", { class: "list" });
  element = html(
    "div",
    { class: "decisions", "data-testid": "decisions" },
    html("div", { class: "heading" }, "Chosen against best"),
    this.#list,
  );
  /** @type {{release: number, element: HTMLElement}[]} */
  #items = [];

  /** @param {Clip} clip @param {ClipScores | null} scores @param {(row: number) => void} seek */
  fill(clip, scores, seek) {
    this.#items = (scores?.decisions ?? []).map((decision) => {
      const element = decisionOf(clip, decision);
      element.addEventListener("click", () => seek(decision.row));
      return { release: decision.release_row, element };
    });
    const none = scores ? [html("p", { class: "message" }, "No pass or shot was tracked.")] : [];
    this.#list.replaceChildren(...(this.#items.length ? this.#items.map((item) => item.element) : none));
  }

  /** Mark the choice that comes next. @param {number} row */
  draw(row) {
    const current = this.#items.find((item) => item.release >= row) ?? this.#items.at(-1);
    for (const item of this.#items) {
      if (item === current && !item.element.hasAttribute("aria-current")) {
        this.#list.scrollTop =
          item.element.offsetTop - (this.#list.clientHeight - item.element.offsetHeight) / 2;
      }
      set(item.element, { "aria-current": item === current && "true" });
    }
  }
}

/** @param {Clip} clip @param {Decision} decision */
function decisionOf(clip, { row, taken, taken_points, best, best_points, verdict }) {
  const { people } = clip.lineup(row);
  /** @param {string} option */
  const named = (option) => optionName(option, people).replace(/^./, (letter) => letter.toLowerCase());
  const rival = `${named(best)}, ${amount(best_points, "points")}`;
  const verdicts = {
    best: "The best option",
    too_close: `Too close to call: ${rival}`,
    costly: `Better: ${rival}`,
  };
  return html(
    "button",
    { type: "button", class: "decision", "data-verdict": verdict, title: verdicts[verdict] },
    html("span", { class: "name" }, `${people[clip.data.handler[row]].short}: ${named(taken)}`),
    html("b", {}, amount(taken_points, "points")),
    html("small", { class: "name" }, verdicts[verdict]),
    html("small", {}, verdict === "costly" ? change(taken_points, best_points, "points") : ""),
  );
}
