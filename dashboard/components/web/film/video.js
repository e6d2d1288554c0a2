/**
 * The user's own video beside the court. The browser reads it from his disk, and none of it is sent anywhere.
 */

import { button, press } from "../shared/controls.js";
import { changeDetector, html, set, write } from "../shared/dom.js";
import { VideoLink } from "./link.js";

/** @import {Replay} from "../court/replay.js" */
/** @import {FilmData} from "./film.js" */
/** @import {VideoData} from "./link.js" */

/**
 * Each game's video, as an object URL. They outlast a change of page, but not a reload.
 * @type {Map<string, string>}
 */
const files = new Map();
let isOpen = false;

/** @type {[string, string, number][]} */
const STEPS = [
  ["Video back ten seconds", "−10", -10],
  ["Video back a second", "−1", -1],
  ["Video back a frame", "‹", -0.04],
  ["Video forward a frame", "›", 0.04],
  ["Video forward a second", "+1", 1],
  ["Video forward ten seconds", "+10", 10],
];
const HOW = "Pause both on the same moment, such as a release, and press Set mark.";
const LOST = "; not used, since it is no longer tracked";
const UNPLAYABLE = "This browser cannot play that file. An MP4 with H.264 video plays in all of them.";

/** @param {number} seconds @returns {string} as "1:02:03.4" */
function timecode(seconds) {
  return new Date(Math.max(seconds, 0) * 1000)
    .toISOString()
    .slice(11, 21)
    .replace(/^00:0?|^0/, "");
}

export class VideoPanel {
  #video = html("video", { controls: true, playsinline: true, preload: "auto", "data-testid": "game-video" });
  #input = html("input", {
    type: "file",
    accept: "video/*,.mkv,.mov",
    hidden: true,
    "data-testid": "video-file",
  });
  #status = html("p", { class: "status", role: "status", "data-testid": "video-status" });
  #list = html("div", { class: "marks" });
  #isNewList = changeDetector();
  #canChange = false;
  #gameId = "";
  /** The mark that he has set is on its way to being saved. */
  #isSaving = false;

  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.link = new VideoLink(replay, this.#video);
    this.switch = button("My video", () => this.#show(!isOpen), {
      hint: "Your own video of this game, beside the court",
    });
    this.#video.muted = true; // or the browser would refuse to start it when a playlist moves on
    this.#input.addEventListener("change", () => this.#take());
    this.#video.addEventListener("error", () => replay.redraw());
    this.#video.addEventListener("loadedmetadata", () => this.link.showGuess());
    replay.host.signal.addEventListener("abort", () => this.#video.pause());
    this.empty = html(
      "div",
      { class: "empty" },
      button("Open a video", () => this.#input.click(), { kind: "primary" }),
      html("p", {}, "Your own video of this game. It stays on this computer, and is never uploaded."),
    );
    const steps = STEPS.map(([name, text, seconds]) => {
      const step = button(name, () => (this.#video.currentTime += seconds));
      write(step, text);
      return step;
    });
    this.remark = button("New mark", () => this.link.part(true), {
      hint: "Out of step? Move the video and the court apart, to mark this play",
    });
    this.cancel = button("Cancel", () => this.link.part(false));
    this.mark = button("Set mark", () => this.#setMark(), {
      kind: "primary",
      hint: "Both show the same moment",
    });
    this.listed = button("Marks", () => {}, { hint: "The marks, Sportscode XML, and another video" });
    this.export = button("Sportscode XML", () => this.#ask({ film: "export" }, true), {
      hint: "This game’s events, timed on your video",
    });
    this.clear = button("Remove all marks", () => {
      if (confirm("Remove all the marks of this game?")) this.#unmark(this.link.data?.marks ?? []);
    });
    const other = button("Open another video", () => this.#input.click());
    this.popover = html(
      "div",
      { class: "help video-marks", popover: "auto", role: "dialog", "aria-label": "Marks" },
      this.#list,
      html("footer", {}, this.export, other, this.clear),
    );
    this.listed.popoverTargetElement = this.popover;
    this.steps = html("div", { class: "group" }, ...steps);
    const actions = html("div", { class: "group" }, this.listed, this.remark, this.cancel, this.mark);
    this.element = html(
      "section",
      { class: "own-video", "aria-label": "Your video", hidden: true },
      html("div", { class: "screen" }, this.#video, this.empty),
      html("footer", {}, this.steps, actions),
      this.#status,
      this.#input,
      this.popover,
    );
  }

  /** @param {FilmData | undefined} data @param {boolean} isNewCue */
  offer(data, isNewCue) {
    const { replay, link } = this;
    set(this.switch, { hidden: !data });
    if (!data) return;
    if (data.watching !== isOpen && replay.host.isHeard)
      replay.host.report({ film: "watch", is_open: isOpen });
    this.#canChange = data.can_change;
    if (replay.clip.data.name !== this.#gameId) {
      [this.#gameId, link.isParted] = [replay.clip.data.name, false];
      this.#load();
    }
    link.offer(isOpen ? data.video : null, isNewCue);
    if (this.#isSaving && replay.host.isHeard)
      [this.#isSaving, link.isParted] = [false, Boolean(data.problem)];
  }

  draw() {
    const { link, replay } = this;
    const isShown = isOpen && !this.switch.hidden;
    press(this.switch, isShown);
    set(this.element, { hidden: !isShown });
    set(replay.root, { "data-video": isShown });
    if (!isShown) return;
    link.follow();
    const [{ data, isLinked }, hasVideo] = [link, this.#video.readyState > 0];
    const canMark = this.#canChange && hasVideo && data !== null && !link.isOtherVideo;
    const [state, words] = this.#standing();
    set(this.element, { "data-state": state });
    write(set(this.#status, { hidden: !words }), words);
    set(this.empty, { hidden: hasVideo });
    set(this.#video, { hidden: !hasVideo });
    set(this.steps, { style: hasVideo ? null : "visibility:hidden" });
    set(this.remark, { hidden: !(canMark && isLinked) });
    set(this.cancel, { hidden: !(canMark && link.isParted && !this.#isSaving) });
    set(this.mark, { hidden: !canMark || isLinked, disabled: this.#isSaving });
    write(this.listed, `Marks (${data?.marks.length ?? 0})`);
    if (this.#isNewList(JSON.stringify(data?.marks), data?.has_wall_clock, this.#canChange)) this.#fill(data);
  }

  /** @returns {[string, string]} a name for how the two stand, and what to say of it */
  #standing() {
    const [{ link, replay }, { data }, video] = [this, this.link, this.#video];
    if (video.error || (video.readyState && !video.videoWidth)) return ["unplayable", UNPLAYABLE];
    if (!data || !video.readyState) return ["waiting", ""];
    if (link.isOtherVideo) {
      const lengths = `${timecode(data.length)} long, and this one is ${timecode(video.duration)}`;
      const advice = this.#canChange ? "Open that one, or remove the marks." : "Open that one.";
      return ["other_video", `The marks were made on a video ${lengths}. ${advice}`];
    }
    if (link.isParted) return ["parted", this.#isSaving ? "Saving the mark…" : HOW];
    if (link.isAway) {
      const isComing = data.spans.some(
        ([id, first, last]) =>
          id !== data.possession_id && first <= video.currentTime && video.currentTime <= last,
      );
      return [
        "away",
        isComing
          ? "Finding the play…"
          : "The court waits: the marks put no tracked play at this point of the video.",
      ];
    }
    const trust = data.trust[replay.row];
    const how = this.#canChange ? HOW : "Only someone who can change the library can add one.";
    return [trust, link.isLinked ? data.advice[trust] : `${data.advice[trust]} ${how}`];
  }

  /** @param {VideoData | null} data */
  #fill(data) {
    const marks = data?.marks ?? [];
    const rows = marks.flatMap((mark) => [
      html("b", {}, mark.when),
      html("span", {}, `${timecode(mark.seconds)} in the video${mark.is_lost ? LOST : ""}`),
      this.#canChange
        ? set(
            button("Remove", () => this.#unmark([mark])),
            { "aria-label": `Remove the mark at ${mark.when}` },
          )
        : html("i"),
    ]);
    const about = data?.has_wall_clock
      ? "This game’s tracking has a wall clock, so one mark a period is enough for an uncut video. " +
        "Where the video is cut, mark the first play after the cut."
      : "This game’s tracking has only the game clock, so a mark holds until play stops. " +
        "Mark again after each stoppage. If your video has every stoppage cut out, " +
        "a mark at each end of a period is enough.";
    this.#list.replaceChildren(html("p", {}, about), ...rows);
    set(this.export, { disabled: !marks.length });
    set(this.clear, { hidden: !(marks.length && this.#canChange) });
  }

  /** @param {boolean} open */
  #show(open) {
    isOpen = open;
    this.link.offer(null, true);
    this.replay.host.report({ film: "watch", is_open: open });
    this.replay.redraw();
  }

  #take() {
    const [file] = this.#input.files ?? [];
    if (!file) return;
    URL.revokeObjectURL(files.get(this.#gameId) ?? "");
    files.set(this.#gameId, URL.createObjectURL(file));
    this.#input.value = ""; // so that choosing the same file again counts
    this.popover.hidePopover();
    this.#load();
  }

  #load() {
    set(this.#video, { src: files.get(this.#gameId) ?? null }).load();
    this.replay.redraw();
  }

  #setMark() {
    const [{ link, replay }, { currentTime: seconds, duration }] = [this, this.#video];
    const length = Number.isFinite(duration) ? duration : 0;
    link.part(true);
    this.#isSaving = true;
    this.#ask({
      film: "mark",
      revision: link.data?.revision,
      frame: link.data?.frames[replay.row],
      seconds,
      length,
    });
  }

  /** @param {VideoData["marks"]} marks */
  #unmark(marks) {
    this.#ask({ film: "unmark", moments: marks.map(({ period, clock }) => [period, clock]) });
  }

  /** @param {object} request @param {boolean} closes the list of marks */
  #ask(request, closes = false) {
    if (closes) this.popover.hidePopover();
    this.replay.host.report({ ...request, game_id: this.#gameId });
  }
}
