/** All that film adds to a replay: the playlist's entry that is playing, and the user's own video. */

import { html, set, write } from "../shared/dom.js";
import { EntryTools } from "./entry.js";
import { Telestration } from "./telestration.js";
import { VideoPanel } from "./video.js";

/** @import {Replay} from "../court/replay.js" */
/** @import {Picture} from "../shared/types.js" */
/**
 * @typedef {object} FilmData From `dashboard/film/court.py`.
 * @property {import("./entry.js").ListedEntry | null} entry
 * @property {import("./link.js").VideoData | null} video only once Python knows that he is `watching`
 * @property {boolean} watching
 * @property {boolean} can_change
 * @property {string} problem
 */

export class Film {
  #problem = html("p", { class: "film-problem", role: "alert", hidden: true });

  /** @param {Replay} replay @param {HTMLElement} plot the timeline's @param {HTMLElement} aside */
  constructor(replay, plot, aside) {
    this.replay = replay;
    this.telestration = new Telestration(replay.board);
    this.entry = new EntryTools(replay);
    this.video = new VideoPanel(replay);
    replay.board.element.append(this.entry.element, this.entry.caption, this.#problem);
    plot.prepend(this.entry.range);
    aside.prepend(this.video.element);
  }

  /** @param {FilmData | undefined} data none for a clip of no game @param {boolean} isNewCue */
  offer(data, isNewCue) {
    this.entry.offer(data, isNewCue);
    this.video.offer(data, isNewCue);
    write(set(this.#problem, { hidden: !data?.problem }), data?.problem ?? "");
  }

  /** @param {Picture} picture @param {number} place */
  draw(picture, place) {
    this.telestration.draw(this.entry.shown, this.replay.clip, place, picture);
    this.entry.draw();
  }
}
