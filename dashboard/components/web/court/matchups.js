/** Who guards whom: a line from each defender to his man, which stands out at a switch; and help on the ball. */

import { arrow, pair, set, svg, through, write } from "../shared/dom.js";
import { shortOf } from "./lines.js";
import { teamColour } from "../shared/palette.js";
import { around, textWidth } from "./placer.js";
import { slotName } from "../shared/words.js";

/** @import {Picture} from "../shared/types.js" */
/** @import {Board} from "./board.js" */
/**
 * @typedef {object} Guarding A defender is his slot among the ten, or -1.
 * @property {number[]} defenders each attacker's man
 * @property {number[]} switched 1 where that man has just traded attackers with a teammate
 * @property {number} helper who has left his man to help on the ball
 */

export class Matchups {
  #five = Array.from({ length: 5 }, (_, slot) => svg("path", { "data-guarded": slotName(slot) }));
  #help = svg("path", { "data-testid": "help", "stroke-width": 3 });
  /** For the two in a switch, and the helper. */
  #tags = Array.from({ length: 6 }, () => svg("text", { dy: "0.32em" }));
  lines = svg(
    "g",
    { "data-testid": "matchups", fill: "none", "stroke-linecap": "round", "stroke-linejoin": "round" },
    ...this.#five,
    this.#help,
  );
  labels = svg(
    "g",
    { "pointer-events": "none", "paint-order": "stroke", "stroke-width": 3, "font-weight": 700 },
    ...this.#tags,
  );

  /** After the board has drawn, so that the words keep off its own.
   * @param {Board} board @param {Picture} picture @param {Guarding | null} guarding none while they are off */
  draw({ camera, palette, placer }, { players, kits, handler }, guarding) {
    for (const group of [this.lines, this.labels]) set(group, { display: guarding ? null : "none" });
    if (!guarding) return;
    const { defenders, switched, helper } = guarding;
    const spots = players.map((spot) => camera.pinned(spot));
    // A band nearly as wide as a player, so that it shows even between two who touch.
    this.#five.forEach((line, slot) => {
      const man = defenders[slot];
      const shown = man >= 0 && ![slot, man].some((each) => camera.isOutOfView(players[each]));
      set(line, {
        d: shown ? through([spots[man], spots[slot]]) : "",
        "data-defender": man < 0 ? null : slotName(man),
        "data-switched": Boolean(switched[slot]),
        stroke: switched[slot] ? palette.ball : teamColour(palette, kits[1].colour),
        "stroke-opacity": switched[slot] ? 0.5 : palette.dark ? 0.28 : 0.16,
        "stroke-width": (2 * camera.radius + 8).toFixed(1),
      });
    });
    const helps = helper >= 0 && handler >= 0;
    const tip = helps && shortOf(spots[helper], spots[handler], camera.radius + 2);
    set(this.#help, { d: tip ? arrow(spots[helper], tip, 7) : "", stroke: palette.ink });

    const tagged = [...defenders.map((man, slot) => (switched[slot] ? man : -1)), helps ? helper : -1];
    set(this.labels, { "font-size": camera.fontSize, fill: palette.accent, stroke: palette.floor });
    this.#tags.forEach((tag, index) => {
      const [slot, text] = [tagged[index], index < 5 ? "Switch" : "Help"];
      const [width, height] = [textWidth(text, camera.fontSize) + 4, camera.fontSize];
      const places = slot < 0 ? [] : [5, 18, 32].flatMap((gap) => around(spots[slot], camera.radius + gap, width, height));
      const at = slot >= 0 && placer.place(`${text} ${slot}`, width, height, places);
      write(set(tag, at ? { display: null, transform: `translate(${pair(at)})` } : { display: "none" }), text);
    });
  }
}
