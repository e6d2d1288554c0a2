/** Keeps a video and a replay on the same moment, whichever of them the viewer moves. */

import { settings } from "../court/transport.js";
import { clamp } from "../shared/dom.js";

/** @import {Replay} from "../court/replay.js" */
/**
 * @typedef {object} VideoData Lists have an item for each row of the clip, unless they say otherwise.
 * @property {string} game_id
 * @property {string} revision
 * @property {number} possession_id
 * @property {number[]} frames
 * @property {(number | null)[]} seconds into the video; null where the marks cannot place the row
 * @property {(number | null)[]} guesses the same, with a guess where there is one
 * @property {string[]} trust a key of `advice`
 * @property {Record<string, string>} advice
 * @property {number[][]} spans of the game's placed possessions: id, and first and last second in the video
 * @property {boolean} has_wall_clock
 * @property {number} length of the video that was marked; 0 if not known
 * @property {number} same_length by how many seconds another copy of it may differ
 * @property {{period: number, clock: number, seconds: number, when: string, is_lost: boolean}[]} marks
 */

const SAME_SECONDS = 0.02; // half a frame
const LEAP_SECONDS = 0.75; // further apart than this, the video is sent to the court rather than followed
const FRAME_SECONDS = 0.05;

export class VideoLink {
  /** @type {VideoData | null} */
  data = null;
  /** The viewer has parted the two, to find one moment in both. */
  isParted = false;
  /**
   * The viewer has taken the video out of this clip, and the court waits for it on this row.
   * @type {number | null}
   */
  #waitsAt = null;
  /** The video was started by its own button, so it plays on through the game. */
  #leads = false;
  #wasPlaying = false;
  /** Where we last sent the video, to tell our seeks from the viewer's. */
  #sought = NaN;
  /** Where the viewer's seek that is under way leads, once the court has let go for it. */
  #noticed = NaN;
  /** @type {number | null} */
  #asked = null;

  /** @param {Replay} replay @param {HTMLVideoElement} video */
  constructor(replay, video) {
    this.replay = replay;
    this.video = video;
    video.addEventListener("seeking", () => this.#notice());
    video.addEventListener("seeked", () => (this.#noticed = NaN));
    for (const type of ["play", "pause", "seeking", "seeked", "timeupdate", "loadedmetadata"])
      video.addEventListener(type, () => replay.redraw());
  }

  /** The marks were made on a video of another length. */
  get isOtherVideo() {
    const [{ data }, { duration }] = [this, this.video];
    return Boolean(
      data?.length && Number.isFinite(duration) && Math.abs(duration - data.length) > data.same_length,
    );
  }

  get isAway() {
    return this.#waitsAt !== null;
  }

  /** Whether the two move together now. */
  get isLinked() {
    const { data, video } = this;
    if (!data || !video.readyState || video.error || this.isParted || this.isOtherVideo) return false;
    return this.isAway || data.seconds[this.replay.row] !== null;
  }

  /** @param {VideoData | null} data @param {boolean} isNewCue */
  offer(data, isNewCue) {
    const isAnswer = this.isAway && data?.possession_id === this.#asked;
    const isNewClip =
      data?.possession_id !== this.data?.possession_id || data?.game_id !== this.data?.game_id;
    this.data = data;
    if (!isNewCue && !isNewClip) return;
    // A possession that we asked for earlier may come while the video is already in a later one.
    if (this.#asked !== null && this.isAway && !this.replay.playing) this.#waitsAt = this.replay.row;
    else [this.#waitsAt, this.#leads] = [null, false];
    if (isAnswer || !this.isAway) this.#asked = null;
    if (!this.isAway) this.showGuess();
  }

  /** Where the marks cannot place the frame, go as near as they say, to shorten his search. */
  showGuess() {
    const guess = this.data?.guesses[this.replay.row] ?? null;
    if (!this.video.readyState || this.isLinked || this.isParted) return;
    this.#run(false);
    if (guess !== null && !this.isOtherVideo) this.#seek(guess);
  }

  /** @param {boolean} isParted */
  part(isParted) {
    [this.isParted, this.#waitsAt, this.#leads] = [isParted, null, false];
    this.#run(false);
    this.replay.seek(this.replay.row);
    this.replay.redraw();
  }

  /** The video is the clock while both play, so the court waits when it does.
   * @param {number} second the court's
   * @returns {number | null} by how much it should advance; null with no link */
  advance(second) {
    const wanted = this.#timeAt(second);
    if (!this.isLinked || wanted === null || this.video.ended) return null;
    const ahead = this.video.currentTime - wanted;
    return this.video.seeking || Math.abs(ahead) > LEAP_SECONDS ? 0 : Math.max(ahead, 0);
  }

  /** The clip is over. @returns {boolean} whether the video goes on without it */
  playsOn() {
    if (this.#leads && this.isLinked) this.#waitsAt = this.replay.row;
    return this.isAway;
  }

  /** At every drawing of the court. */
  follow() {
    const { replay, video } = this;
    if (video.seeking) this.#notice(); // its event may come after this drawing, which would undo the seek
    if (this.#waitsAt !== null && (replay.playing || replay.row !== this.#waitsAt))
      [this.#waitsAt, this.#leads, this.#asked] = [null, false, null];
    if (!this.isLinked) {
      if (this.#wasPlaying) this.#run(false); // into frames that have no place in it
      return;
    }
    if (video.paused === this.#wasPlaying) {
      this.#leads = this.#wasPlaying = !video.paused; // by the video's own button
      if (!this.isAway && this.#leads) replay.playFrom(replay.row);
      else if (!this.isAway) replay.seek(replay.row);
    }
    if (this.isAway) this.#findCourt();
    const wanted = this.#timeAt(replay.second);
    if (this.isAway || wanted === null) return;
    this.#leads &&= replay.playing;
    if (video.playbackRate !== settings.speed) video.playbackRate = settings.speed;
    // At rest it stays where the viewer has put it, which may be between two frames of the court.
    const staysPut =
      Number.isNaN(this.#sought) && video.paused && this.#rowAt(video.currentTime) === replay.row;
    const slack = replay.playing ? LEAP_SECONDS : SAME_SECONDS;
    // A busy browser pauses on a later time than the picture that it shows, until it is sent somewhere.
    const stops = this.#wasPlaying && !replay.playing;
    this.#run(replay.playing);
    if (stops) video.currentTime = this.#sought = clamp(wanted, 0, video.duration);
    else if (!staysPut && Math.abs(video.currentTime - wanted) > slack) this.#seek(wanted);
  }

  /** If the viewer has moved the video, the court lets go of it, and `follow` looks for its frame. */
  #notice() {
    const { replay, video } = this;
    if (!this.isLinked || Math.abs(video.currentTime - this.#sought) < SAME_SECONDS) return;
    if (video.currentTime === this.#noticed) return;
    if (replay.playing) replay.goTo(replay.row, false);
    [this.#waitsAt, this.#sought, this.#noticed] = [replay.row, NaN, video.currentTime];
  }

  #findCourt() {
    const { replay, video, data } = this;
    const [time, row] = [video.currentTime, this.#rowAt(video.currentTime)];
    if (row !== null && (video.paused || row < replay.clip.last)) {
      if (this.#asked !== null) return; // that possession is on its way, and this one must then be asked for
      this.#waitsAt = null;
      if (video.paused) replay.seek(row);
      else replay.playFrom(row);
      return;
    }
    const id = data?.spans.findLast(([, first, last]) => first - FRAME_SECONDS <= time && time <= last)?.[0];
    if (id === undefined || id === data?.possession_id || this.#asked !== null) return;
    this.#asked = id;
    replay.host.report({ film: "open", game_id: data?.game_id, possession_id: id });
  }

  /** @param {number} time in the video @returns {number | null} the row that shows it */
  #rowAt(time) {
    const { seconds } = this.replay.clip.data;
    const gaps = (this.data?.seconds ?? []).map((at) => (at === null ? Infinity : Math.abs(at - time)));
    const row = gaps.indexOf(Math.min(...gaps));
    const step = seconds[Math.max(row, 1)] - seconds[Math.max(row, 1) - 1];
    return gaps[row] <= Math.max(step * 0.6, FRAME_SECONDS) ? row : null;
  }

  /** @param {number} second of the clip @returns {number | null} in the video */
  #timeAt(second) {
    const row = this.replay.clip.rowAt(second);
    const time = this.data?.seconds[row] ?? null;
    return time === null ? null : time + second - this.replay.clip.data.seconds[row];
  }

  /** @param {number} time */
  #seek(time) {
    const wanted = clamp(time, 0, this.video.duration);
    if (wanted !== this.#sought || Math.abs(this.video.currentTime - wanted) > SAME_SECONDS)
      this.video.currentTime = this.#sought = wanted;
  }

  /** @param {boolean} playing */
  #run(playing) {
    const { video } = this;
    if (playing && video.paused && !video.ended)
      video.play().catch(() => {}); // a pause may overtake it
    else if (!playing) video.pause();
    this.#wasPlaying = !video.paused;
  }
}
