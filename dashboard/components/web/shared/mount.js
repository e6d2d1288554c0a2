/**
 * Streamlit calls a component again on every change of data or theme: build it once, then update it.
 * Its reports are numbered, and sent until Python has received them: see `components/mounting.py`.
 */

import { whenConnected } from "./connection.js";

/** @import {Host, StreamlitHost} from "./types.js" */
/** @typedef {{root: HTMLElement, update(host: Host): void}} Widget */

/** @type {Map<Node, Mounted>} */
const mounted = new Map();
let reportCount = 0;

/** @implements {Host} */
class Mounted {
  /** @type {[number, unknown][]} */
  #unacknowledged = [];
  life = new AbortController();
  signal = this.life.signal;

  /** @param {new (host: Host) => Widget} Kind @param {StreamlitHost} given */
  constructor(Kind, given) {
    this.given = given;
    this.data = given.data;
    this.parentElement = given.parentElement;
    this.widget = new Kind(this);
  }

  get isHeard() {
    return !this.#unacknowledged.length;
  }

  /** @param {unknown} report */
  report(report) {
    this.#unacknowledged.push([++reportCount, report]);
    this.send();
  }

  send() {
    whenConnected(`${this.given.key} report`, () => {
      const sent = { inbox: this.given.data.inbox, reports: [...this.#unacknowledged] };
      if (!this.isHeard && this.parentElement.isConnected) this.given.setStateValue("sent", sent);
    });
  }

  update() {
    if (this.data.inbox !== this.given.data.inbox) this.send();
    this.data = this.given.data;
    this.#unacknowledged = this.#unacknowledged.filter(([number]) => number > this.data.received);
    if (!this.widget.root.parentNode) this.parentElement.append(this.widget.root);
    this.widget.update(this);
  }
}

/** A clean-up can fire while its component is still mounted, so only the page says which are gone. */
function sweep() {
  for (const [parent, { widget, life }] of mounted) {
    if (parent.isConnected) continue;
    life.abort();
    widget.root.remove();
    mounted.delete(parent);
  }
}

/** @param {new (host: Host) => Widget} Kind @returns {(given: StreamlitHost) => () => void} */
export function mounter(Kind) {
  return (given) => {
    const host = mounted.get(given.parentElement) ?? new Mounted(Kind, given);
    mounted.set(given.parentElement, host);
    host.given = given;
    // A restarted server may run the page before it has received the address, so its data waits.
    whenConnected(`${given.key} update`, () => host.update());
    sweep();
    return () => void setTimeout(sweep);
  };
}
