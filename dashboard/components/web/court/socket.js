/** Live numbers for a dragged scene. The newest request wins, and answers that come too late are dropped. */

import { isConnected } from "../shared/connection.js";

/** @import {Numbers, Scene} from "../shared/types.js" */
/** @typedef {{numbers: Numbers, reacted?: Scene | null}} Answer With React on, the scene that was scored. */

const RETRY_MS = 2000;
export const PATIENCE_MS = 500; // for an answer, while the numbers of an earlier scene stand in
const BACKLOG_BYTES = 20_000; // a few scenes: on a slow link, skip positions rather than fall behind

export class LiveScores {
  /** @type {WebSocket | null} */
  #socket = null;
  #openedAt = -RETRY_MS;
  #sequence = 0;
  /** @type {Map<number, (answer: Answer) => void>} */
  #waiting = new Map();
  /** @type {string | null} */
  #unsent = null;
  #waitingSince = 0;

  /** Whether answers have stopped coming. */
  get isLate() {
    return !isConnected() || (this.#waiting.size > 0 && performance.now() - this.#waitingSince >= PATIENCE_MS);
  }

  /** Open the socket, unless it is open or has just failed. Without it the page's reruns bring the numbers. */
  connect() {
    if (this.#socket || performance.now() - this.#openedAt < RETRY_MS) return;
    this.#openedAt = performance.now();
    this.#socket = new WebSocket(new URL("../../court/live", import.meta.url).href.replace(/^http/, "ws"));
    this.#socket.onopen = () => this.#send();
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => (this.#socket = null);
  }

  /** @param {{scene: Scene, motion: boolean, original?: Scene}} question @param {(answer: Answer) => void} then */
  request(question, then) {
    this.connect();
    if (!this.#waiting.size) this.#waitingSince = performance.now();
    if (this.#unsent) this.#waiting.delete(this.#sequence);
    this.#waiting.set(++this.#sequence, then);
    this.#unsent = JSON.stringify({ sequence: this.#sequence, ...question });
    this.#send();
  }

  close() {
    this.#socket?.close();
  }

  #send() {
    const socket = this.#socket;
    if (!this.#unsent || socket?.readyState !== WebSocket.OPEN || socket.bufferedAmount > BACKLOG_BYTES)
      return;
    socket.send(this.#unsent);
    this.#unsent = null;
  }

  /** @param {{sequence: number} & Partial<Answer>} answer */
  #receive({ sequence, numbers, reacted }) {
    const then = this.#waiting.get(sequence);
    for (const older of this.#waiting.keys()) if (older <= sequence) this.#waiting.delete(older);
    this.#waitingSince = performance.now();
    if (numbers) then?.({ numbers, reacted });
    this.#send();
  }
}
