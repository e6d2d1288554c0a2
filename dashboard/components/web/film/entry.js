/** The playlist's entry on the court: where it starts, pauses and ends, and the tools that change it. */

import { follow } from "../court/input.js";
import { takeKeys } from "../court/keys.js";
import { button, press } from "../shared/controls.js";
import { html, set, write } from "../shared/dom.js";
import { Note } from "./note.js";
import { distance } from "./telestration.js";

/** @import {Replay} from "../court/replay.js" */
/** @import {Point} from "../shared/types.js" */
/** @import {Entry, Footage, Shape} from "./telestration.js" */
/**
 * @typedef {Entry & {item_id: number}} ListedEntry
 * @typedef {{entry: ListedEntry | null, can_change: boolean, problem: string}} EntryData
 *   From `film/markup.py`.
 * @typedef {Pick<Replay, "board" | "host" | "row" | "playing" | "selected" | "picture" | "seek" | "goTo"
 *   | "select" | "reset" | "redraw"> & {clip: Footage}} Owner A replay, or a scene.
 * @typedef {"first" | "last" | "pause"} PointName
 * @typedef {Shape["kind"] | "erase"} Tool
 * @typedef {{points?: Partial<Record<PointName, number | null>>, added?: Shape[], removed?: Shape[]}} Edit
 */

const CIRCLE_FEET = 3.5; // of a circle made with a click
const LEAST_FEET = 1; // a shorter drag is a click
const REACH_FEET = 3.5; // from a click to the player or drawing that it means
const ARROW_SECONDS = 1;
/** @type {[PointName, string, string, string][]} */
const POINTS = [
  ["first", "Start here", "i", "The in point: the play starts on this frame"],
  ["pause", "Pause here", "k", "The play waits on this frame, with its arrows and circles"],
  ["last", "End here", "o", "The out point: the play ends on this frame"],
];
/** @type {[Tool, string, string, string][]} */
const TOOLS = [
  ["arrow", "Arrow", "a", "Drag from its tail to its head"],
  ["circle", "Circle", "c", "Drag from its centre, or click"],
  ["spotlight", "Spotlight", "s", "Click a player, and it follows him"],
  ["erase", "Erase", "e", "Click a drawing"],
];

/** @param {number} feet */
const rounded = (feet) => Math.round(feet * 100) / 100;
/** @param {number[]} spot @returns {Point} */
const tidy = ([x, y]) => [rounded(x), rounded(y)];

export class EntryTools {
  /** @type {ListedEntry | null} */
  current = null;
  isOpen = false;
  /** @type {Tool | null} */
  #tool = null;
  /** While it is being drawn. @type {Shape | null} */
  #draft = null;
  #marks = ["before", "after", "pause"].map((name) => html("i", { class: name }));
  range = html("div", { class: "entry-range", "data-testid": "entry-range", hidden: true }, ...this.#marks);
  #note;
  #problem = html("p", { class: "film-problem", role: "alert", hidden: true });

  /** @param {Owner} replay */
  constructor(replay) {
    this.replay = replay;
    this.toggle = button("Mark up", () => this.#open(!this.isOpen), {
      hint: "Set this play’s in and out points and its pause, and draw on it",
    });
    this.points = POINTS.map(([name, text, key, hint]) =>
      button(text, () => this.#setPoint(name), { hint: `${hint} (${key.toUpperCase()}). Again clears it` }),
    );
    this.tools = TOOLS.map(([tool, text, key, hint]) =>
      button(text, () => this.#pick(tool), {
        hint: `${hint}; or pick a player and press ${key.toUpperCase()}`,
      }),
    );
    this.timing = html("div", {}, ...this.points, html("hr"));
    this.box = html("div", {}, this.timing, ...this.tools);
    const group = { class: "entry-tools", role: "group", "aria-label": "This entry", hidden: true };
    this.element = html("div", group, this.toggle, this.box);
    replay.board.element.before(this.element);
    this.#note = new Note(replay.board);
    replay.board.element.append(this.#problem);
    replay.board.element.addEventListener("pointerdown", (event) => this.#press(event), { capture: true });
  }

  /** With the drawing that is under way. */
  get shown() {
    const { current } = this;
    return current && this.#draft ? { ...current, shapes: [...current.shapes, this.#draft] } : current;
  }

  /** What the tool in hand does. */
  get hint() {
    return TOOLS.find(([tool]) => tool === this.#tool)?.[3] ?? "";
  }

  /** @param {EntryData | null | undefined} data @param {boolean} isNewCue */
  offer(data, isNewCue) {
    const [{ replay }, entry] = [this, data?.entry ?? null];
    const isNew = isNewCue || entry?.item_id !== this.current?.item_id;
    if (isNew || replay.host.isHeard) this.current = entry;
    set(this.element, { hidden: !(entry && data?.can_change) });
    if (this.element.hidden) this.isOpen = replay.board.pickable = false;
    write(set(this.#problem, { hidden: !data?.problem }), data?.problem ?? "");
    if (!isNew) return;
    this.#tool = this.#draft = null;
    if (!entry || !replay.playing) return;
    // Space is to go on from the pause, and must not press Play all again.
    if (entry.pause !== null && document.activeElement instanceof HTMLButtonElement) takeKeys();
    if (entry.pause === entry.first) replay.seek(entry.first);
    else if (replay.row < entry.first) replay.goTo(entry.first, true);
  }

  /** @param {number} row @returns {number} where Play starts, when it is pressed there */
  startFrom(row) {
    const { first = 0, last = this.replay.clip.last, pause = null } = this.current ?? {};
    return (row === last || row === this.replay.clip.last) && row !== pause ? first : row;
  }

  /**
   * @param {number} from @param {number} to seconds of the clip
   * @returns {{row: number, ends: boolean} | null} where playing between them must stop
   */
  stopBetween(from, to) {
    if (!this.current) return null;
    const [{ seconds }, { pause, last }] = [this.replay.clip.data, this.current];
    if (pause !== null && from < seconds[pause] && to >= seconds[pause]) return { row: pause, ends: false };
    return from <= seconds[last] && to > seconds[last] ? { row: last, ends: true } : null;
  }

  draw() {
    const [{ current: entry, replay }, { row, clip, playing }] = [this, this.replay];
    set(this.range, { hidden: !entry });
    set(replay.board.element, { "data-tool": this.#tool });
    const note = entry && !playing && row === entry.pause && !this.isOpen ? entry.note : "";
    this.#note.draw(note, entry);
    if (!entry) return;
    /** @param {number} at */
    const share = (at) => `${(100 * at) / Math.max(clip.last, 1)}%`;
    set(this.range, { "data-first": entry.first, "data-last": entry.last, "data-pause": entry.pause });
    set(this.#marks[0], { style: `width:${share(entry.first)}` });
    set(this.#marks[1], { style: `left:${share(entry.last)}` });
    set(this.#marks[2], { style: `left:${share(entry.pause ?? 0)}`, hidden: entry.pause === null });
    press(this.toggle, this.isOpen);
    set(this.box, { hidden: !this.isOpen });
    set(this.timing, { hidden: !clip.last });
    POINTS.forEach(([name], index) => {
      press(this.points[index], this.#isSet(name) && entry[name] === row);
      set(this.points[index], { disabled: !this.#allows(name) });
    });
    TOOLS.forEach(([tool], index) => press(this.tools[index], tool === this.#tool));
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether it was one of the open tools' keys */
  key(event) {
    if (!this.isOpen || event.ctrlKey || event.metaKey || event.altKey) return false;
    const key = event.key.toLowerCase();
    const [point, tool] = [POINTS.find((each) => each[2] === key), TOOLS.find((each) => each[2] === key)];
    if (point && this.replay.clip.last) this.#setPoint(point[0]);
    else if (tool && this.replay.selected !== null) this.#drawFor(tool[0], this.replay.selected);
    else if (tool) this.#pick(tool[0]);
    else if (key === "escape" && this.#tool) this.#pick(this.#tool);
    else if (key === "escape" && this.replay.selected !== null) this.replay.select(null);
    else return false;
    return true;
  }

  /** To the playlist's previous or next item, from a court that has no buttons of its own for that.
   * @param {KeyboardEvent} event @param {Record<string, number>} keys how far each one leads
   * @returns {boolean} whether it was one of them */
  skipKey(event, keys = {}) {
    const steps = { p: -1, n: 1, ...keys }[event.key.toLowerCase()];
    if (!this.current || !steps || event.ctrlKey || event.metaKey || event.altKey) return false;
    if (!event.repeat) this.replay.host.report({ film: "skip", item_id: this.current.item_id, steps });
    return true;
  }

  /** @param {boolean} isOpen */
  #open(isOpen) {
    [this.isOpen, this.replay.board.pickable, this.#tool] = [isOpen, isOpen, null];
    if (isOpen) this.replay.seek(this.replay.row);
    this.replay.redraw();
  }

  /** @param {PointName} name */
  #isSet(name) {
    return this.current?.[name] !== { first: 0, last: this.replay.clip.last, pause: null }[name];
  }

  /** @param {PointName} name */
  #allows(name) {
    const { row } = this.replay;
    const { first = 0, last = 0 } = this.current ?? {};
    return { first: row < last, last: row > first, pause: first <= row && row <= last }[name];
  }

  /** @param {PointName} name */
  #setPoint(name) {
    const { row } = this.replay;
    if (!this.current || !this.#allows(name)) return;
    const { pause } = this.current;
    const points = { [name]: this.current[name] === row ? null : row };
    // A pause that the new point would cut off moves with it.
    if (pause !== null && ((name === "first" && pause < row) || (name === "last" && pause > row)))
      points.pause = row;
    this.#edit({ points });
  }

  /** Arrows and circles belong to the pause, so their tools go there. @param {Tool} tool */
  #pick(tool) {
    const { replay } = this;
    this.#tool = this.#tool === tool ? null : tool;
    const wantsPause = this.#tool !== null && tool !== "spotlight";
    replay.seek((wantsPause ? this.current?.pause : null) ?? replay.row);
    replay.redraw();
  }

  /** @param {Edit} edit */
  #edit(edit) {
    const { current: entry, replay } = this;
    if (!entry) return;
    const { first, last, pause } = { ...entry, ...edit.points };
    const shapes = [...entry.shapes, ...(edit.added ?? [])].filter((shape) => !edit.removed?.includes(shape));
    this.current = { ...entry, first: first ?? 0, last: last ?? replay.clip.last, pause, shapes };
    replay.host.report({ film: "change", item_id: entry.item_id, edit });
    replay.redraw();
  }

  /** The first arrow or circle makes this frame the pause. @param {Shape} shape */
  #add(shape) {
    const { current: entry, replay } = this;
    const pauses = shape.kind !== "spotlight" && entry?.pause === null && this.#allows("pause");
    this.#edit({ added: [shape], points: pauses ? { pause: replay.row } : {} });
    if (shape.kind !== "spotlight") replay.seek(this.current?.pause ?? replay.row);
  }

  /** By keyboard. An arrow leads to where he has been moved, else to where he runs next, else to the rim.
   * @param {Tool} tool @param {number} slot */
  #drawFor(tool, slot) {
    const { replay } = this;
    const { clip, row } = replay;
    const [spot, moved] = [tidy(clip.data.xy[row][slot]), tidy(replay.picture().players[slot])];
    if (tool === "arrow") {
      const later = clip.data.xy[clip.rowAt(clip.data.seconds[row] + ARROW_SECONDS)][slot];
      if (replay.board.editable && distance(spot, moved) >= LEAST_FEET) replay.reset();
      const head =
        [moved, later].find((each) => distance(spot, each) >= LEAST_FEET) ?? replay.board.camera.geometry.rim;
      this.#add({ kind: tool, tail: spot, head: tidy(head) });
    } else this.#click(tool, moved);
  }

  /** @param {PointerEvent} down */
  #press(down) {
    const [tool, { replay }] = [this.#tool, this];
    const { board } = replay;
    if (
      !tool ||
      down.button !== 0 ||
      !down.isPrimary ||
      !board.image.contains(/** @type {Node} */ (down.target))
    )
      return;
    down.stopPropagation();
    const isDragged = tool === "arrow" || tool === "circle";
    replay.seek((isDragged ? this.current?.pause : null) ?? replay.row);
    const from = tidy(board.camera.feet(board.pointer(down)));
    /** @param {Point} pointer */
    const onMove = (pointer) => {
      const to = tidy(board.camera.feet(pointer));
      const radius = rounded(Math.min(distance(from, to), board.camera.geometry.length));
      if (!isDragged || radius < LEAST_FEET) this.#draft = null;
      else
        this.#draft =
          tool === "arrow" ? { kind: tool, tail: from, head: to } : { kind: tool, centre: from, radius };
      replay.redraw();
    };
    follow(replay, down, onMove, () => {
      const drawn = this.#draft;
      this.#draft = null;
      if (drawn) this.#add(drawn);
      else if (tool === this.#tool) this.#click(tool, from);
    });
  }

  /** @param {Tool} tool @param {Point} spot */
  #click(tool, spot) {
    const { replay } = this;
    const [{ ids }, shapes] = [replay.clip.lineup(replay.row), this.current?.shapes ?? []];
    const { camera } = replay.board;
    const players = replay.picture().players.map((at) => camera.feet(camera.pinned(at)));
    /** @template T @param {T[]} things @param {(thing: T) => number} feet */
    const nearest = (things, feet) =>
      things.filter((thing) => feet(thing) <= REACH_FEET).sort((one, other) => feet(one) - feet(other))[0];
    /** @param {number} id */
    const toPlayer = (id) => (ids.includes(id) ? distance(players[ids.indexOf(id)], spot) : Infinity);
    /** @param {Shape} shape */
    const toShape = (shape) => {
      if (shape.kind === "spotlight") return toPlayer(shape.player_id);
      if (shape.kind === "circle")
        return Math.min(...[0, shape.radius].map((feet) => Math.abs(distance(shape.centre, spot) - feet)));
      const [[x, y], [toX, toY]] = [shape.tail, shape.head];
      const along =
        ((spot[0] - x) * (toX - x) + (spot[1] - y) * (toY - y)) / distance(shape.tail, shape.head) ** 2 || 0;
      const share = Math.min(Math.max(along, 0), 1);
      return distance([x + share * (toX - x), y + share * (toY - y)], spot);
    };
    if (tool === "circle") this.#add({ kind: tool, centre: spot, radius: CIRCLE_FEET });
    else if (tool === "erase") {
      const shape = nearest(shapes, toShape);
      if (shape) this.#edit({ removed: [shape] });
    } else if (tool === "spotlight") {
      const player_id = nearest(ids, toPlayer);
      const lit = shapes.filter((shape) => shape.kind === "spotlight" && shape.player_id === player_id);
      if (lit.length) this.#edit({ removed: lit });
      else if (player_id !== undefined) this.#add({ kind: tool, player_id });
    }
  }
}
