/**
 * A replay of a simulated run. Nobody in it can be dragged, and playing and pausing are nothing to Python.
 */

import { Replay } from "../court/replay.js";

const REPLAY_ONLY_KEYS = new Set(["m", "g", "r", "o"]);

/** @abstract */
export class SimulatedReplay extends Replay {
  /**
   * @param {import("../shared/types.js").Host} host whose data says if a playlist `moves_on` at the run's end
   */
  constructor(host) {
    super(host);
    this.board.editable = false;
    this.root.classList.add("simulated");
  }

  /** Tell Python. @param {string} _command */
  ask(_command) {
    throw new TypeError("abstract");
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { entry } = this.film;
    if (entry.skipKey(event)) return true;
    return REPLAY_ONLY_KEYS.has(event.key.toLowerCase()) ? entry.key(event) : super.key(event);
  }

  advice() {
    return this.film.entry.hint;
  }

  /** @param {string} [command] */
  report(command) {
    if (command === "what_if" || (command === "ended" && this.host.data.moves_on)) this.ask(command);
    if (command === "ended" && this.row === this.clip.last) this.seek(this.#restingRow);
  }

  togglePlay() {
    const { entry } = this.film;
    const isOver = !this.playing && this.row === this.#restingRow && this.row !== entry.current?.pause;
    if (isOver) this.playFrom(entry.current?.first ?? 0);
    else super.togglePlay();
  }

  /**
   * The shot says more than its flight's end. From a pause on it, though, Play must go on, not start again.
   */
  get #restingRow() {
    const { result_row } = this.clip.data;
    const { first = 0, last = Infinity, pause = null } = this.film.entry.current ?? {};
    return first < result_row && result_row <= last && pause !== result_row ? result_row : this.clip.last;
  }
}
