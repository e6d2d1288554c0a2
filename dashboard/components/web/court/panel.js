/** The numbers beside the court: scoreboard, the scene's value, the options, and the verdict on each choice. */

import { isConnected } from "../shared/connection.js";
import { html, set, write } from "../shared/dom.js";
import { WORTH_POINTS, teamColour, worthColour } from "../shared/palette.js";
import {
  VALUE_NAMES,
  amount,
  change,
  optionChange,
  optionName,
  riskAndReward,
  worthOf,
} from "../shared/words.js";
import { shotClockText } from "./clip.js";

/** @import {Picture} from "../shared/types.js" */
/** @import {Clip, ClipScores, Decision} from "./clip.js" */
/** @import {Palette} from "../shared/palette.js" */

const UNLIKELY = "Too unlikely to be called best, and its value is less sure";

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

  /** @param {string} name @param {number | undefined} value @param {number | undefined} before any edit */
  draw(name, value, before) {
    write(this.#name, name);
    write(
      set(this.#value, { "data-value": value ?? null }),
      value === undefined ? "–" : amount(value, "points"),
    );
    writeChange(this.#change, value === undefined ? "" : change(value, before, "points"));
  }
}

class Scoreboard {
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
    const score = data.score[row];
    [1 - data.side, data.side].forEach((team, place) => {
      const kit = data.kits[team]; // the visitors first
      const { name, score: points } = this.#teams[place];
      const style = `--team:${teamColour(palette, kit.colour)}`;
      write(set(name, { class: team === 0 ? "team attacks" : "team", style }), kit.abbreviation);
      write(points, `${score[team] ?? "–"}`);
    });
    write(this.#period, data.period_name);
    write(this.#clock, data.clock_text[row]);
    write(this.#shotClock, shotClockText(data, row));
  }
}

function optionRow() {
  const name = html("span", { class: "name" });
  const cells = {
    title: html("span", { class: "named" }, name),
    likely: html("b"),
    likelyChange: html("small", { class: "change" }),
    worth: html("b"),
    worthChange: html("small", { class: "change" }),
    bar: html("i"),
  };
  return { ...cells, name, element: html("div", { class: "option" }, ...Object.values(cells)) };
}

class Options {
  #who = html("span", { class: "name" });
  #worth = html("span");
  #rows = Array.from({ length: 6 }, optionRow);
  #message = html("p", { class: "message" });
  #risk = html("p", { class: "risk", "data-testid": "risk" });
  element = html(
    "div",
    { class: "options", "data-testid": "options" },
    html("div", { class: "heading" }, this.#who, html("span", {}, "Likely"), this.#worth),
    ...this.#rows.map((row) => row.element),
    this.#risk,
    this.#message,
  );

  /** @param {Picture} picture @param {Palette} palette @param {string} otherwise why there are no numbers */
  draw({ numbers, before, people, handler, measure }, palette, otherwise) {
    const worth = worthOf(measure);
    set(this.element, { "data-empty": !numbers, "data-compared": before !== null, "data-worth": worth });
    write(this.#message, numbers ? "" : otherwise);
    write(this.#who, handler < 0 ? "Next second" : `${people[handler].short}, next second`);
    write(this.#worth, worth === "points" ? "Points" : VALUE_NAMES[worth]);
    if (!numbers) return write(this.#risk, "");
    const passes = numbers.probability.slice(1, 5);
    const likeliest = riskAndReward(numbers, 1 + passes.indexOf(Math.max(...passes)), people);
    write(this.#risk, (numbers.best > 0 && riskAndReward(numbers, numbers.best, people)) || likeliest);
    this.#rows.forEach((row, column) => {
      const [likely, colour] = [numbers.probability[column], worthColour(palette, numbers.points[column])];
      const unlikely = !numbers.plausible[column];
      set(row.element, {
        "data-best": column === numbers.best,
        "data-unlikely": unlikely,
        title: [riskAndReward(numbers, column, people), unlikely && UNLIKELY].filter(Boolean).join(". "),
      });
      set(row.bar, { style: `transform:scaleX(${likely.toFixed(3)});background:${colour}` });
      const name = optionName(numbers.options[column], people, numbers.hold);
      write(row.name, before ? name.replace("Pass to", "To") : name); // the changes need the room
      write(row.likely, amount(likely, "probability"));
      write(row.worth, amount(numbers[worth][column], worth));
      writeChange(row.likelyChange, optionChange(numbers, before, column, "probability"));
      writeChange(row.worthChange, optionChange(numbers, before, column, worth));
    });
  }
}

class Decisions {
  #list = html("div", { class: "list" });
  element = html(
    "div",
    { class: "decisions", "data-testid": "decisions" },
    html("div", { class: "heading" }, "Decisions"),
    this.#list,
  );
  /** @type {{release: number, element: HTMLElement}[]} */
  #items = [];

  constructor() {
    new ResizeObserver(() => this.#reveal()).observe(this.#list);
  }

  /** @param {ClipScores | null} scores @param {(row: number) => void} seek */
  fill(scores, seek) {
    this.#items = (scores?.decisions ?? []).map((decision) => {
      const element = decisionOf(decision);
      element.addEventListener("click", () => seek(decision.row));
      return { release: decision.release_row, element };
    });
    const none = scores && !this.#items.length ? "No pass or shot here was a tracked choice." : "";
    const message = scores?.no_verdicts ? `No verdicts. ${scores.no_verdicts}` : none;
    const above = message ? [html("p", { class: "message" }, message)] : [];
    this.#list.replaceChildren(...above, ...this.#items.map((item) => item.element));
  }

  /** Mark the choice that comes next. @param {number} row */
  draw(row) {
    const current = this.#items.find((item) => item.release >= row) ?? this.#items.at(-1);
    if (!current || current.element.hasAttribute("aria-current")) return;
    for (const item of this.#items) set(item.element, { "aria-current": item === current && "true" });
    this.#reveal();
  }

  /** Centre the marked choice, which is taller than the others. Where it does not fit, its top shows. */
  #reveal() {
    const marked = this.#items.find((item) => item.element.hasAttribute("aria-current"))?.element;
    if (!marked) return;
    this.#list.scrollTop = marked.offsetTop - Math.max(this.#list.clientHeight - marked.offsetHeight, 0) / 2;
  }
}

/** @param {Decision} decision */
function decisionOf({ text, worth, judgement, figure, verdict }) {
  return html(
    "button",
    { type: "button", class: "decision", "data-verdict": verdict },
    html("span", {}, text),
    html("b", {}, figure),
    html("small", {}, worth),
    html("small", { class: "verdict" }, judgement),
  );
}

/** The scene's value, also with the ball in the air. @param {import("./replay.js").Replay} replay @param {Picture} picture */
export function valueShown({ scores, row }, { numbers, origins, measure }) {
  const worth = worthOf(measure);
  const replayed = origins ? undefined : scores?.curves[worth][row]; // an edit makes it another scene
  return numbers?.[`scene_${worth}`] ?? replayed ?? undefined;
}

/** The whole panel, from top to bottom. */
export class Panel {
  #scoreboard = new Scoreboard();
  #headline = new Headline();
  #options = new Options();
  #unseen = html("p", { class: "note" }, "* New to the model: a guess from his build, or average.");
  #note = html("p", { class: "note" });
  decisions = new Decisions();
  element = html(
    "aside",
    {},
    this.#scoreboard.element,
    this.#headline.element,
    html("div", {}, this.#options.element, legend(), this.#unseen),
    this.decisions.element,
    this.#note,
  );

  /** @param {import("./replay.js").Replay} replay @param {Picture} picture */
  draw(replay, picture) {
    const { clip, row, scores, board, data } = replay;
    const { before, handler, people, measure } = picture;
    const worth = worthOf(measure);
    const awaited = isConnected() ? "Working it out…" : "No numbers until the server is back.";
    const noHandler = row >= clip.data.result_row ? clip.data.result : "Nobody is holding the ball.";
    this.#scoreboard.draw(clip, row, board.palette);
    this.#headline.draw(VALUE_NAMES[worth], valueShown(replay, picture), before?.[`scene_${worth}`]);
    this.#options.draw(
      picture,
      board.palette,
      !scores ? data.no_scores : handler < 0 ? noHandler : awaited,
    );
    this.decisions.draw(row);
    set(this.#unseen, { hidden: !people.some((person) => person.unseen) });
    write(set(this.#note, { hidden: !clip.data.note }), clip.data.note);
  }
}
