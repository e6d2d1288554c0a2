/**
 * Asks how a video should be, makes it, and shows how far it has come. It lives on the page itself, so no
 * rerun ends it.
 */

import { saveFile } from "../court/download.js";
import { settings } from "../court/transport.js";
import { button, segments } from "../shared/controls.js";
import { html, set, write } from "../shared/dom.js";
import { DARK, LIGHT, paletteOf } from "../shared/palette.js";
import { Studio } from "./studio.js";
import { FRAME_RATE, takeOf } from "./takes.js";
import { encode } from "./upload.js";

/** @import {Take} from "./takes.js" */
/**
 * @typedef {object} Subject
 * @property {string} name of the file
 * @property {import("../shared/types.js").Geometry} geometry
 * @property {(signal: AbortSignal) => Promise<import("./upload.js").Listing>} listing
 */

const LONGEST_SECONDS = { mp4: 600, gif: 30 }; // as in `video/frames.py`
const THEME = [
  "text-color",
  "background-color",
  "secondary-background-color",
  "primary-color",
  "border-color",
  "link-color",
  "font",
];
const CHOICES = /** @type {Record<string, [string, string, string][]>} */ ({
  Format: [
    ["mp4", "MP4", "H.264, which PowerPoint and Keynote play"],
    ["gif", "GIF", "It loops by itself, in a message or on a web page"],
  ],
  Size: [
    ["1080", "1080p", "1920 × 1080"],
    ["720", "720p", "1280 × 720, for a smaller file"],
  ],
  Theme: [
    ["light", "Light", "For a white slide"],
    ["dark", "Dark", "For a dark slide"],
  ],
});

/** @param {number} seconds */
const length = (seconds) =>
  seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;

/** @param {Take[]} takes */
const framesOf = (takes) => takes.reduce((sum, { instants }) => sum + instants.length, 0);

export class VideoDialog {
  /** Aborted when it closes. */
  #life = new AbortController();
  /** @type {Take[]} */
  #takes = [];
  /** What is known of its length before the takes have come. */
  #leastSeconds = 0;
  /** @type {"preparing" | "refused" | "ready" | "making"} */
  #state = "preparing";
  /** @type {Record<string, string>} */
  #chosen = { Format: "mp4", Size: "1080" };
  #choices = Object.entries(CHOICES).map(([name, choices]) => ({
    name,
    ...segments(name, choices, (value) => {
      this.#chosen[name] = value;
      this.#draw();
    }),
  }));
  #fields = html("fieldset", {}, ...this.#choices.flatMap(({ name, element }) => [name, element]));
  #status = html("p", { role: "status" });
  #leftOut = html("div", { class: "note left-out" });
  #problem = html("p", { role: "alert" });
  #progress = html("progress", { "aria-label": "Progress" });
  #cancel = button("Cancel", () => this.#dialog.close());
  #start = button("Download", () => this.#make(), { kind: "primary" });
  #dialog = html(
    "dialog",
    { class: "court help", role: "dialog", "aria-label": "Download video" },
    html("strong", { class: "title" }, "Download video"),
    this.#fields,
    this.#status,
    this.#leftOut,
    this.#progress,
    this.#problem,
    html("footer", {}, this.#cancel, set(this.#start, { autofocus: true })),
  );

  /** @param {Element} opener whose theme it takes @param {Subject} subject */
  constructor(opener, subject) {
    this.subject = subject;
    this.#chosen.Theme = paletteOf(opener).dark ? "dark" : "light";
    const [host, theme] = [html("div"), getComputedStyle(opener)];
    for (const name of THEME) host.style.setProperty(`--st-${name}`, theme.getPropertyValue(`--st-${name}`));
    const sheets = html(
      "style",
      {},
      ["../shared/base.css", "dialog.css"]
        .map((path) => `@import "${new URL(path, import.meta.url)}";`)
        .join(""),
    );
    sheets.onload = sheets.onerror = () => this.#dialog.showModal();
    host.attachShadow({ mode: "open" }).append(sheets, this.#dialog);
    document.body.append(host);
    this.#dialog.addEventListener("close", () => {
      this.#life.abort();
      host.remove();
    });
    this.#prepare().catch((error) => this.#fail(error));
  }

  get #seconds() {
    return Math.ceil(framesOf(this.#takes) / FRAME_RATE);
  }

  get #format() {
    return /** @type {"mp4" | "gif"} */ (this.#chosen.Format);
  }

  async #prepare() {
    this.#draw();
    const { count: of, seconds, parts } = await this.subject.listing(this.#life.signal);
    this.#leastSeconds = seconds;
    this.#draw();
    let count = 0;
    for await (const part of parts) {
      if (part.kind === "missing")
        this.#leftOut.append(html("p", {}, `“${part.title}” is left out: ${part.why}.`));
      else this.#takes.push(takeOf(part, this.subject.geometry, { ...settings }));
      set(this.#progress, { value: ++count, max: of });
      this.#draw();
      if (this.#seconds > LONGEST_SECONDS.mp4) {
        const limit = `A video is at most ${LONGEST_SECONDS.mp4 / 60} minutes`;
        const fill = `which the first ${count - 1} of these ${of} plays fill`;
        throw new Error(`${limit}, ${fill}. Split the playlist, or shorten its plays.`);
      }
    }
    if (!this.#takes.length) throw new Error("There is nothing to show.");
    this.#state = "ready";
    this.#draw();
    this.#start.focus();
  }

  #draw() {
    const [seconds, longest] = [this.#seconds, LONGEST_SECONDS[this.#format]];
    for (const { name, show } of this.#choices) show(this.#chosen[name]);
    set(this.#fields, { disabled: this.#state === "making" });
    set(this.#start, { disabled: this.#state !== "ready" || seconds > longest });
    set(this.#progress, { hidden: this.#state === "ready" || this.#state === "refused" });
    if (this.#state === "making" || this.#state === "refused") return;
    if (this.#state === "preparing") {
      const tooLong = `This is too long for a GIF, which is at most ${longest} seconds: choose MP4.`;
      return write(
        this.#status,
        Math.max(this.#leastSeconds, seconds) > longest && this.#format === "gif"
          ? tooLong
          : "Getting the plays…",
      );
    }
    const plays = this.#takes.length > 1 ? `${this.#takes.length} plays, ` : "";
    const limit =
      this.#format === "gif"
        ? `A GIF is at most ${longest} seconds`
        : `An MP4 is at most ${longest / 60} minutes`;
    write(this.#status, `${plays}${length(seconds)}. ${limit}${seconds > longest ? ": choose MP4" : ""}.`);
  }

  async #make() {
    const isKept = (/** @type {number} */ _, /** @type {number} */ frame) =>
      this.#format === "mp4" || frame % 2 === 0;
    const takes = this.#takes.map((take) => ({ ...take, instants: take.instants.filter(isKept) }));
    const order = { format: this.#format, height: Number(this.#chosen.Size), frames: framesOf(takes) };
    const studio = new Studio(order.height, this.#chosen.Theme === "dark" ? DARK : LIGHT);
    const { signal } = this.#life;
    this.#state = "making";
    this.#cancel.focus();
    write(this.#problem, "");
    write(this.#status, "Drawing it…");
    set(this.#progress, { value: 0, max: order.frames });
    this.#draw();
    /** @param {number} done */
    const onProgress = (done) => {
      set(this.#progress, { value: done < order.frames ? done : null });
      if (done === order.frames) write(this.#status, "Finishing the file…");
    };
    try {
      await studio.open(signal);
      const href = URL.createObjectURL(await encode(order, studio.frames(takes), onProgress, signal));
      saveFile(href, this.subject.name, order.format);
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      this.#dialog.close();
    } catch (error) {
      this.#fail(/** @type {Error} */ (error));
    }
  }

  /** @param {Error} error */
  #fail({ message }) {
    if (this.#state === "preparing") write(this.#status, "");
    this.#state = this.#state === "preparing" ? "refused" : "ready";
    this.#draw();
    write(this.#problem, message);
  }
}
