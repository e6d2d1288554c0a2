/** A court that plays a possession. It has every frame and number, so playing never waits for the server. */

import { Clip } from "./clip.js";
import { isConnected } from "../shared/connection.js";
import { Court } from "./court.js";
import { clamp, html, set, write } from "../shared/dom.js";
import { Editor } from "./editor.js";
import { Film } from "../film/film.js";
import { Ghosts } from "./ghosts.js";
import { listenForKeys, takeKeys } from "./keys.js";
import { Matchups } from "./matchups.js";
import { mounter } from "../shared/mount.js";
import { Panel, valueShown } from "./panel.js";
import { pathsOf } from "./scene.js";
import { Timeline } from "./timeline.js";
import { Transport, settings } from "./transport.js";
import { CREDIT, VALUE_NAMES, amount, worthOf } from "../shared/words.js";

/** @import {Host, Numbers, Picture, Scene} from "../shared/types.js" */
/** @import {ClipScores} from "./clip.js" */
/**
 * @typedef {object} Cue Where Python wants the replay. It is followed once, when its `id` is new.
 * @property {string} id
 * @property {number} row
 * @property {boolean} playing
 * @property {boolean} motion
 * @property {boolean} react
 * @property {number | null} ghosts the game clock at which they start
 * @property {Scene | null} scene the frame with its edits
 *
 * @typedef {object} Data
 * @property {Cue} cue
 * @property {typeof settings} display
 * @property {string} inbox another one means that the server has forgotten this page
 * @property {string} clip JSON, parsed only when it changes
 * @property {string | null} scores JSON; null until the model is there
 * @property {string} no_scores why
 * @property {import("./editor.js").Scored | null} answer for the last edit reported
 * @property {{clock: number, json: string} | null} ghosts
 * @property {boolean} has_previous
 * @property {boolean} has_next
 * @property {import("../film/film.js").FilmData} [film]
 */

const LONGEST_TICK_MS = 250; // a hidden tab gets no frames: on return, go on from where it was
let hasDragged = false; // until then a real game, too, says that it can be done

export class Replay extends Court {
  playing = false;
  /** The playhead, in seconds of the clip. */
  #second = 0;
  /** @type {number | null} */
  #tickedAt = null;
  /** @type {ClipScores | null} */
  scores = null;
  /** @type {Partial<Data>} */
  #seen = {};
  /** Edits that were left behind by moving on, which Undo returns to. @type {{row: number, editor: Editor} | null} */
  #left = null;
  #title = html("strong", { class: "title", "data-testid": "title" });
  #story = html("p", { class: "name story", "data-testid": "story" });
  #lesson = html("p", { class: "story lesson" });
  #matchups = new Matchups();
  #badge = html("span", { class: "badge" });
  #simulated = html("span", { class: "badge" });
  #result = html("div", { class: "result", "data-testid": "result" });
  #hint = html("div", { class: "hint" });
  #panel = new Panel();
  #timeline = new Timeline(
    (row) => this.seek(row),
    () => this.redraw(),
  );
  #transport = new Transport(this);
  ghosts = new Ghosts(this);

  /** @param {Host} host */
  constructor(host) {
    super(host);
    this.clip = new Clip(JSON.parse(host.data.clip));
    this.#seen.clip = host.data.clip;
    this.board.element.append(this.#result, this.#hint);
    this.#panel.decisions.element.before(this.ghosts.element);
    this.board.layers.under.append(this.ghosts.marks, this.#matchups.lines);
    this.board.layers.over.append(this.#matchups.labels);
    set(this.root, { class: "court replay" }).append(
      html(
        "header",
        {},
        this.#badge,
        this.#simulated,
        this.#title,
        html("div", { class: "group" }, ...Object.values(this.tools), this.#transport.drawFrom),
      ),
      this.#lesson,
      this.#story,
      this.board.element,
      this.#panel.element,
      this.#timeline.element,
      this.#transport.element,
    );
    this.film = new Film(this, /** @type {HTMLElement} */ (this.#timeline.slider.parentElement), this.#panel.element);
    this.tools.react.before(this.film.video.switch, this.ghosts.switch);
    listenForKeys(this, (event) => this.key(event));
    this.live.connect();
    // The model is still loading. Once the play is moving, Python waits for it and sends the numbers.
    if (!host.data.scores) requestAnimationFrame(() => setTimeout(() => this.report("painted")));
  }

  /** @returns {Data} */
  get data() {
    return this.host.data;
  }

  get second() {
    return this.#second;
  }

  get row() {
    return this.clip.rowAt(this.#second);
  }

  update() {
    super.update();
    const [{ data }, seen] = [this, this.#seen];
    if (data.clip !== seen.clip) {
      this.clip = new Clip(JSON.parse(data.clip));
      if (document.activeElement?.closest(".st-key-replay_game")) takeKeys();
    }
    if (data.scores !== seen.scores || data.clip !== seen.clip) {
      this.scores = data.scores ? JSON.parse(data.scores) : null;
      this.#panel.decisions.fill(this.scores, (row) => this.seek(row));
    }
    // A new session only has the address to go by, and the court knows better where it is.
    const resumed = seen.inbox && data.inbox !== seen.inbox && data.clip === seen.clip;
    if (resumed) this.report();
    else if (data.cue.id !== seen.cue?.id) this.#follow(data.cue);
    if (this.host.isHeard && !resumed) Object.assign(settings, data.display);
    this.#seen = data;
    if (this.editor) this.editor.before = this.#numbers(this.row);
    this.editor?.offer(data.answer);
    this.ghosts.offer(data.ghosts);
    this.film.offer(data.film, !resumed && data.cue.id !== seen.cue?.id);
    const { scripted, untracked } = this.clip.data;
    const entry = this.film.entry.current;
    const [title, story] = [entry?.title ?? this.clip.data.title, entry?.detail || this.clip.data.story];
    write(set(this.#title, { title }), title);
    write(set(this.#story, { title: story }), story);
    write(this.#lesson, entry ? "" : this.clip.data.note);
    const badge = scripted ? "Scripted demo" : untracked && "Ending not tracked";
    write(set(this.#badge, { hidden: !badge }), badge);
  }

  /** @param {Cue} cue */
  #follow({ row, playing, motion, react, ghosts, scene }) {
    [this.motion, this.react, this.ghosts.clock] = [motion, react, ghosts];
    this.editor = this.#left = this.selected = null;
    this.goTo(row, playing);
    if (scene) /** @type {Editor | null} */ (this.editor)?.record(scene);
  }

  /** Without telling Python. @param {number} row @param {boolean} playing */
  goTo(row, playing) {
    if (this.editor?.isEdited) this.#left = { row: this.row, editor: this.editor };
    this.#second = this.clip.data.seconds[row];
    this.#tickedAt = null;
    this.playing = playing;
    if (playing) this.selected = null;
    const scene = playing ? null : this.clip.scene(row);
    this.editor = scene && new Editor(this, scene);
    if (this.editor) this.editor.before = this.#numbers(row);
    this.redraw();
  }

  /** Pause on a frame. @param {number} row */
  seek(row) {
    const wanted = clamp(row, 0, this.clip.last);
    if (!this.playing && wanted === this.row) return;
    this.selected = null;
    this.goTo(wanted, false);
    this.reportSoon();
  }

  /** @param {number} frames */
  step(frames) {
    this.seek(this.row + frames);
  }

  /** @param {number} seconds */
  skip(seconds) {
    this.seek(Math.round(this.clip.placeAt(this.#second + seconds)));
  }

  togglePlay() {
    this.goTo(this.playing ? this.row : this.film.entry.startFrom(this.row), !this.playing);
    this.report();
  }

  /** @param {number} row */
  playFrom(row) {
    this.goTo(row, true);
    this.report();
  }

  toggleMotion() {
    this.motion = !this.motion;
    this.editor?.preview(this.editor.scene);
    this.report();
    this.redraw();
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether it was one of the replay's keys */
  key(event) {
    return this.film.entry.key(event) || this.input.key(event) || this.#transport.key(event);
  }

  /** Open this frame in What-if, or in Draw. @param {"what_if" | "play_out" | "draw"} command */
  whatIf(command = "what_if") {
    if (this.startEditing()) this.report(command);
  }

  /** Pause. With the ball in the air there is nothing to edit, so go back to the release. */
  startEditing() {
    const { scoredRows } = this.clip;
    if (!this.editor && scoredRows.length) {
      this.goTo(scoredRows.findLast((row) => row <= this.row) ?? scoredRows[0], false);
      this.report();
    }
    return super.startEditing();
  }

  get canUndo() {
    return super.canUndo || this.#left !== null;
  }

  /** @param {-1 | 1} steps */
  travel(steps) {
    const left = this.#left;
    if (steps > 0 || super.canUndo || !left) return super.travel(steps);
    this.goTo(left.row, false);
    [this.editor, this.#left] = [left.editor, null];
    left.editor.before = this.#numbers(left.row);
    left.editor.commit();
  }

  /** @param {"previous" | "next" | "ended" | "what_if" | "play_out" | "draw" | "painted"} [command] */
  report(command) {
    super.report();
    const { row, playing, motion, editor } = this;
    const scene = editor?.isEdited ? editor.scene : null;
    const switches = { motion, react: this.react, ghosts: this.ghosts.clock, display: { ...settings } };
    this.host.report({ cue: this.data.cue.id, row, playing, scene, command, ...switches });
  }

  /** @param {number} row @returns {Numbers | null} none while those of the other model are still here */
  #numbers(row) {
    return this.data.cue.motion === this.motion ? (this.scores?.numbers[row] ?? null) : null;
  }

  /** @returns {Picture} */
  picture() {
    const { clip, row, editor } = this;
    const still = {
      handler: clip.data.handler[row],
      numbers: this.#numbers(row),
      before: null,
      origins: null,
      selected: null,
    };
    const frame = editor ? this.edited(editor) : { ...clip.between(clip.placeAt(this.#second)), ...still };
    const trails = settings.trails ? clip.trails(row, [...frame.players, frame.ball], editor !== null) : [];
    if (editor?.isSimulated && settings.trails) trails.splice(0, 11, ...pathsOf(this.drawnScene(editor)));
    if (editor && !editor.scene.ball) trails.pop(); // after a change of handler the ball has no trail
    return {
      ...frame,
      trails,
      people: clip.lineup(row).people,
      kits: clip.data.kits,
      measure: settings.measure,
    };
  }

  /** @param {number} now */
  draw(now) {
    if (this.playing) this.#tick(now);
    this.film.video.draw(); // first, since the video may move the playhead
    super.draw(now);
    const { clip, row, board, editor, playing } = this;
    const [picture, place] = [this.picture(), clip.placeAt(this.#second)];
    const [lastPlayer, ball] = clip.between(place).focus;
    if (settings.full) board.camera.showAll();
    else board.camera.showHalf(lastPlayer, ball);
    board.draw(picture, this.ghosts.pixelsAt(place));
    this.#matchups.draw(board, picture, settings.matchups ? clip.guarding(row) : null);

    const ended = row >= clip.data.result_row;
    this.#panel.draw(this, picture);
    const worth = worthOf(settings.measure);
    this.#timeline.draw(clip, this.scores, worth, place, worth === "points" ? this.ghosts.curve : null);
    this.#transport.draw();
    this.ghosts.draw(picture, place);
    this.film.draw(picture, place);
    const simulated = editor?.isSimulated ? "Simulated" : this.ghosts.areShown ? "Simulated ghosts" : "";
    write(set(this.#simulated, { hidden: !simulated }), simulated);
    const { result, untracked } = clip.data;
    set(this.#result, { hidden: !ended || Boolean(editor?.isEdited), "data-untracked": Boolean(untracked) });
    write(this.#result, untracked || result);
    write(this.#hint, this.advice());
    const current = editor ? editor.isCurrent && !this.glide.isMoving : this.scores && this.data.cue.motion === this.motion;
    set(this.root, {
      "data-frame": row,
      "data-playing": `${playing}`,
      "data-numbers": current ? "current" : "waiting",
    });
  }

  advice() {
    hasDragged ||= Boolean(this.editor?.isEdited);
    const invites = this.clip.data.scripted || !hasDragged;
    if (this.playing) return invites ? "Drag any player, and the numbers follow" : "";
    if (this.film.entry.hint) return this.film.entry.hint;
    if (!this.editor) return "Nobody has the ball: a drag goes back to the release";
    if (this.editor.isEdited && this.ghosts.clock !== null) {
      return "Ghosts answer only the real play: Reset brings them back";
    }
    const stays = this.editor.placed.length ? ". A defender stays where you put him" : "";
    const reaction = this.react ? `The defense answers${stays}` : "Turn on React, and the defense answers";
    if (this.selected !== null) return `Arrow keys move him, until Esc. ${reaction}`;
    return this.editor.isEdited ? reaction : "Drag a player, or the ball";
  }

  /** @param {number} now */
  #tick(now) {
    const [before, { entry, video }] = [this.#second, this.film];
    const elapsed = (clamp(now - (this.#tickedAt ?? now), 0, LONGEST_TICK_MS) / 1000) * settings.speed;
    this.#second += video.link.advance(before) ?? elapsed;
    this.#tickedAt = now;
    this.redraw();
    const stop = entry.stopBetween(before, this.#second);
    if (!stop && this.#second < this.clip.duration) return;
    this.goTo(stop?.row ?? this.clip.last, false);
    if (stop?.ends === false || entry.isOpen || video.link.playsOn()) this.report();
    else if (isConnected()) this.report("ended"); // otherwise the list would advance while the viewer is busy
  }

  /** What stands beside the court and over it, which a download of the court would lack. */
  figures() {
    const [value, worth] = [valueShown(this, this.picture()), worthOf(settings.measure)];
    const result = this.#result.hidden ? "" : this.#result.textContent;
    return [result, value !== undefined && `${VALUE_NAMES[worth]} ${amount(value, worth)}`];
  }

  caption() {
    const { kits, period_name, clock_text, title, scripted } = this.clip.data;
    const parts = [
      `${kits[0].abbreviation} against ${kits[1].abbreviation}`,
      `${period_name} ${clock_text[this.row]}`,
      ...this.figures(),
      settings.matchups && "lines join defenders to their men",
      this.editor?.isEdited && "edited",
      this.editor?.isSimulated && "simulated defense",
      this.ghosts.caption(),
      scripted && "scripted demo",
      CREDIT,
    ];
    return [title, parts.filter(Boolean).join(" · ")];
  }

  fileName() {
    const { name, period_name, clock_text } = this.clip.data;
    return `q-ball-${name}-${period_name}-${clock_text[this.row]}`;
  }
}

export default mounter(Replay);
