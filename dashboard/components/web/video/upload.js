/**
 * The server's side of a video: frames go up as the pixels that changed, and the file comes back. See
 * `video/sockets.py`.
 */

/** @import {Part} from "./takes.js" */
/**
 * @typedef {{left: number, top: number, image: ImageData}} Patch A part of the picture that may have changed.
 */
/**
 * @typedef {{count: number, seconds: number, parts: Iterable<Part> | AsyncIterable<Part>}} Listing `seconds`
 *   at the least.
 */
/** @typedef {{format: "mp4" | "gif", height: number, frames: number}} Order */

const LENGTH_BITS = 11; // as in `video/frames.py`
const FRAMES_AHEAD = 6; // of the encoder: enough to keep both busy, and all that either holds
const DONE = 1000; // a socket's closing code

/**
 * Send a question, and read the answers until the server has no more.
 * @param {string} name @param {unknown} question @param {AbortSignal} signal
 */
async function ask(name, question, signal) {
  signal.throwIfAborted();
  const socket = new WebSocket(new URL(`../../court/${name}`, import.meta.url).href.replace(/^http/, "ws"));
  signal.addEventListener("abort", () => socket.close());
  /** @type {ReadableStream<string | Blob>} */
  const answers = new ReadableStream({
    start(stream) {
      socket.onmessage = ({ data }) => stream.enqueue(data);
      socket.onclose = ({ code, reason }) => {
        if (code === DONE && !signal.aborted) stream.close();
        else stream.error(new Error(reason || "The server cannot be reached. Is Q-Ball still running?"));
      };
    },
  });
  const reader = answers.getReader();
  await Promise.race([new Promise((resolve) => (socket.onopen = resolve)), reader.closed]);
  socket.send(JSON.stringify(question));
  return { socket, next: async () => (await reader.read()).value };
}

/** @param {number | object} asked `Asked` in `video/parts.py`
 * @param {AbortSignal} signal @returns {Promise<Listing>} */
export async function serverParts(asked, signal) {
  const { socket, next } = await ask("parts", asked, signal);
  const { count, seconds } = JSON.parse(`${await next()}`);
  async function* parts() {
    try {
      for (let index = 0; index < count; index++) yield JSON.parse(`${await next()}`);
    } finally {
      socket.close();
    }
  }
  return { count, seconds, parts: parts() };
}

/** What the server has of the picture so far. */
class Screen {
  /** @param {number} height */
  constructor(height) {
    this.width = (height * 16) / 9;
    this.pixels = new Uint32Array(this.width * height);
    this.runs = new Uint32Array(2 * this.pixels.length);
  }

  /**
   * Take a frame.
   * @param {Patch[]} patches
   * @returns the runs of one colour in which it differs from the last
   */
  update(patches) {
    const { pixels, runs } = this;
    let count = 0;
    for (const { left, top, image } of patches) {
      const [{ width, height }, patch] = [image, new Uint32Array(image.data.buffer)];
      for (let y = 0; y < height; y++) {
        const end = (y + 1) * width;
        const shift = (top + y) * this.width + left - y * width;
        for (let at = y * width; at < end; at++) {
          const colour = patch[at];
          if (colour === pixels[at + shift]) continue;
          const start = at;
          pixels[at + shift] = colour;
          while (at + 1 < end && patch[at + 1] === colour) pixels[++at + shift] = colour;
          runs[count++] = ((start + shift) << LENGTH_BITS) | (at + 1 - start);
          runs[count++] = colour;
        }
      }
    }
    return runs.subarray(0, count);
  }
}

/**
 * @param {Order} order @param {Iterable<Patch[]>} frames
 * @param {(done: number) => void} onProgress @param {AbortSignal} signal
 */
export async function encode(order, frames, onProgress, signal) {
  const { socket, next } = await ask("video", order, signal);
  const screen = new Screen(order.height);
  let [sent, done] = [0, 0];
  /** @param {number} count */
  const waitFor = async (count) => {
    while (done < count) onProgress((done = Number(await next())));
  };
  try {
    for (const frame of frames) {
      socket.send(screen.update(frame));
      await waitFor(++sent - FRAMES_AHEAD);
    }
    await waitFor(sent);
    const pieces = [];
    for (let piece; (piece = await next());) pieces.push(piece);
    return new Blob(pieces, { type: order.format === "gif" ? "image/gif" : "video/mp4" });
  } finally {
    socket.close();
  }
}
