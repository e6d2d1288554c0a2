/** All that film adds to a replay: the playlist's entry that is playing, and the user's own video. */

import { EntryTools } from "./entry.js";
import { Telestration } from "./telestration.js";
import { VideoPanel } from "./video.js";

/** @import {Replay} from "../court/replay.js" */
/** @import {Picture} from "../shared/types.js" */
/**
 * @typedef {object} FilmData From `dashboard/film/court.py`.
 * @property {import("./entry.js").ListedEntry | null} entry
 * @property {import("./link.js").VideoData | null} video only once Python knows that he is `watching`
 * @property {boolean} [watching] missing where the clip is of no game
 * @property {boolean} can_change
 * @property {string} problem
 */

export class Film {
  /** @param {Replay} replay @param {HTMLElement} plot the timeline's @param {HTMLElement} aside */
  constructor(replay, plot, aside) {
    this.replay = replay;
    this.telestration = new Telestration(replay.board);
    this.entry = new EntryTools(replay);
    this.video = new VideoPanel(replay);
    plot.prepend(this.entry.range);
    aside.prepend(this.video.element);
  }

  /** @param {FilmData | undefined} data none for a run outside a playlist @param {boolean} isNewCue */
  offer(data, isNewCue) {
    this.entry.offer(data, isNewCue);
    this.video.offer(data?.watching === undefined ? undefined : data, isNewCue);
  }

  /** @param {Picture} picture @param {number} place */
  draw(picture, place) {
    this.telestration.draw(this.entry.shown, this.replay.clip, place, picture);
    this.entry.draw();
  }
}
