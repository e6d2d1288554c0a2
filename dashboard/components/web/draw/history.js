/**
 * Undo and redo, kept in the browser's storage. The address holds the play as Python last heard of it; this
 * also holds what came before, and any stroke that a reload or a stopped server kept from reaching Python.
 */

import { same } from "../court/scene.js";

/** @import {Drawing} from "./types.js" */
/** @typedef {{drawing: Drawing, sheet: string}} Entry `sheet` is the same for all edits of one play. */

const KEY = `q-ball drawing 1 ${new URL(".", location.href).pathname}`;
const MOST_ENTRIES = 100;
/** The tab's own first; the other outlasts the tab. */
const STORES = /** @type {const} */ (["sessionStorage", "localStorage"]);

export class History {
  /** @type {Entry[]} */
  #entries = [];
  #at = -1;
  #isUnheard = false;

  constructor() {
    try {
      const text = STORES.map((store) => window[store].getItem(KEY)).find(Boolean);
      if (text) [this.#entries, this.#at, this.#isUnheard] = JSON.parse(text);
    } catch {
      // Storage is switched off, so the history starts here.
    }
  }

  get current() {
    return this.#entries[this.#at];
  }

  /** @param {-1 | 1} steps */
  canTravel(steps) {
    return this.#at + steps in this.#entries;
  }

  /** Whether what was stored is later than what Python has.
   * @param {Drawing} drawing @param {boolean} isBlank */
  isAheadOf(drawing, isBlank) {
    if (!this.current || same(this.current.drawing, drawing)) return false;
    return isBlank || (this.#isUnheard && this.#entries.some((entry) => same(entry.drawing, drawing)));
  }

  /** An edit made here. @param {Drawing} drawing @param {boolean} amends the last one, as a held key does */
  record(drawing, amends = false) {
    this.#put({ drawing, sheet: this.current.sheet }, amends);
    this.#store(true);
  }

  /** @param {-1 | 1} steps */
  travel(steps) {
    this.#at += steps;
    this.#store(true);
  }

  /** Python's play, once it has heard of every edit.
   * @param {Entry} entry @param {boolean} amends the last edit */
  take(entry, amends) {
    const { current } = this;
    if (current && same(current.drawing, entry.drawing)) {
      const { sheet } = current; // a new session names the same play anew
      for (const each of this.#entries) if (each.sheet === sheet) each.sheet = entry.sheet;
    } else {
      const isRenamed =
        current?.sheet === entry.sheet &&
        same({ ...current.drawing, title: entry.drawing.title }, entry.drawing);
      if (isRenamed || (amends && current?.sheet === entry.sheet)) this.#entries[this.#at] = entry;
      else this.#put(entry, false);
    }
    this.#store(false);
  }

  /** Whatever was undone stays within reach if another play is opened over it.
   * @param {Entry} entry @param {boolean} amends */
  #put(entry, amends) {
    const isEdit = entry.sheet === this.current?.sheet;
    const later = this.#entries.slice(this.#at + 1).filter(({ sheet }) => !isEdit || sheet !== entry.sheet);
    const earlier = this.#entries.slice(0, this.#at + (amends ? 0 : 1));
    this.#entries = (isEdit ? [...later, ...earlier, entry] : [...earlier, ...later, entry]).slice(
      -MOST_ENTRIES,
    );
    this.#at = this.#entries.length - 1;
  }

  /** @param {boolean} isUnheard */
  #store(isUnheard) {
    this.#isUnheard = isUnheard;
    try {
      for (const store of STORES)
        window[store].setItem(KEY, JSON.stringify([this.#entries, this.#at, isUnheard]));
    } catch {
      // Storage is off or full. The address still holds the play.
    }
  }
}
