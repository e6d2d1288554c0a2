/** A video's picture: the court, with a heading above, the story beside it and the curve beneath. */

import { Timeline } from "../court/timeline.js";
import { textWidth } from "../court/placer.js";
import { changeDetector, html, set, svg } from "../shared/dom.js";
import { FONT } from "../shared/palette.js";
import { VALUE_NAMES } from "../shared/words.js";
import { fromStyleSheet, paint } from "./paint.js";
import { paragraph } from "./paragraph.js";

/** @import {Palette} from "../shared/palette.js" */
/** @import {Readout, Take} from "./takes.js" */
/** @import {Patch} from "./upload.js" */
/** @import {Box} from "./paragraph.js" */

// Everything is laid out on 1280 x 720, and scaled as it is painted.
const [WIDTH, HEIGHT, MARGIN] = [1280, 720, 24];
const COURT = { x: MARGIN, y: 82, width: 850, height: 520 };
const COLUMN = { x: 898, y: COURT.y, width: WIDTH - MARGIN - 898 };
const CURVE = { x: 62, y: 616, width: 1040, height: 88 };
const CAPTION_TOP = 196;
const FIGURES = { x: COLUMN.x - 4, y: COLUMN.y, width: COLUMN.width + 8, height: CAPTION_TOP - COLUMN.y };
const ALL = { x: 0, y: 0, width: WIDTH, height: HEIGHT };

export class Studio {
  #context;
  /** Off the screen, but on the page: the court and its timeline take their colours from there. */
  #host = html("div", { "aria-hidden": "true", inert: true });
  #room = html("div", { class: "court", style: "font-size:14px;--small:13px" });
  #onLaidOut = () => {};
  #timeline = new Timeline(
    () => {},
    () => this.#onLaidOut(),
  );

  /** @param {number} height in pixels @param {Palette} palette */
  constructor(height, palette) {
    this.palette = palette;
    this.canvas = html("canvas", { height, width: (height * WIDTH) / HEIGHT });
    const context = this.canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    this.#context = /** @type {CanvasRenderingContext2D} */ (context);
    this.#context.scale(height / HEIGHT, height / HEIGHT);
  }

  /** Resolves once it can draw. It leaves the page with `signal`. @param {AbortSignal} signal */
  async open(signal) {
    const { ink, card, accent, dark } = this.palette;
    const tinted = (/** @type {number} */ percent) => `color-mix(in srgb, ${ink} ${percent}%, ${card})`;
    this.#host.style.cssText = `position:fixed;left:-9999px;top:0;width:${WIDTH}px;--st-font:${FONT};
      --st-text-color:${ink};--st-background-color:${card};--st-primary-color:${accent};
      --st-secondary-background-color:${tinted(dark ? 7 : 5)};--st-border-color:${tinted(14)}`;
    const sheets = ["../shared/base.css", "../court/replay.css"].map((path) =>
      html("link", { rel: "stylesheet", href: new URL(path, import.meta.url).href }),
    );
    this.#host.attachShadow({ mode: "open" }).append(...sheets, this.#room);
    document.body.append(this.#host);
    signal.addEventListener("abort", () => this.#host.remove());
    await Promise.all([
      ...sheets.map((sheet) => new Promise((resolve) => (sheet.onload = sheet.onerror = resolve))),
      ...[400, 650].map((weight) => document.fonts.load(`${weight} 16px ${FONT}`)),
    ]);
    const { element } = this.#timeline;
    element.style.cssText = `height:${CURVE.height}px;grid-template-columns:0 ${CURVE.width}px 120px`;
    this.#room.append(element);
    await new Promise((resolve) => (this.#onLaidOut = () => resolve(null)));
  }

  /**
   * Each frame, as the parts of it that were painted anew.
   * @param {Take[]} takes
   * @returns {Generator<Patch[]>}
   */
  *frames(takes) {
    for (const [index, take] of takes.entries()) {
      const { board, draw } = take.stage();
      const court = { ...COURT, height: take.timeline ? COURT.height : HEIGHT - MARGIN - COURT.y };
      this.#room.append(set(board.element, { hidden: true }));
      Object.assign(board.camera, { width: court.width, height: court.height });
      board.paint();
      const storyEnd = this.#paintFixed(
        take,
        court,
        takes.length > 1 ? `${index + 1} of ${takes.length}` : "",
      );
      const strip = take.timeline && this.#paintCurve(take.timeline);
      const [isNewInstant, isNewStory] = [changeDetector(), changeDetector()];
      /** @type {Box | null} */
      let playhead = null;
      for (const [frame, second] of take.instants.entries()) {
        const painted = [];
        if (isNewInstant(second)) {
          const readout = draw(second);
          this.#paintCourt(board.image, court, readout.result);
          this.#paintFigures(readout, take.valueName);
          painted.push(court, FIGURES);
          if (isNewStory(readout.told))
            painted.push(this.#paintStory(take.captions.slice(0, readout.told), storyEnd));
          if (strip && playhead) painted.push(this.#restore(strip, playhead));
          if (strip) painted.push((playhead = this.#paintPlayhead(readout.share ?? 0)));
        }
        yield (frame ? painted : [ALL]).map((box) => this.#read(box));
      }
      board.element.remove();
    }
  }

  /** @param {Box} box @returns {[number, number, number, number]} the whole pixels that it touches */
  #pixels({ x, y, width, height }) {
    const scale = this.canvas.height / HEIGHT;
    const [left, top] = [Math.floor(x * scale), Math.floor(y * scale)];
    return [left, top, Math.ceil((x + width) * scale) - left, Math.ceil((y + height) * scale) - top];
  }

  /** @param {Box} box @returns {Patch} */
  #read(box) {
    const pixels = this.#pixels(box);
    return { left: pixels[0], top: pixels[1], image: this.#context.getImageData(...pixels) };
  }

  /** Put `box` back as it is in `patch`. @param {Patch} patch @param {Box} box */
  #restore({ left, top, image }, box) {
    const [x, y, width, height] = this.#pixels(box);
    this.#context.putImageData(image, left, top, x - left, y - top, width, height);
    return box;
  }

  /** @param {Box} box to clear first @param {Element[]} elements */
  #repaint(box, ...elements) {
    const { card, ink } = this.palette;
    paint(this.#context, svg("g", { fill: ink }, svg("rect", { ...box, fill: card }), ...elements));
  }

  /** The heading, the note and the key. @param {Take} take @param {Box} court @param {string} count
   * @returns {number} how far down the story may reach */
  #paintFixed({ badges, title, detail, note, key }, court, count) {
    const { accent, soft, card } = this.palette;
    let x = MARGIN;
    const pills = badges.filter(Boolean).map((text) => {
      const box = { x, y: 18, width: textWidth(text, 15) + 22, height: 26 };
      x += box.width + 10;
      const label = { x: box.x + box.width / 2, y: 36, "text-anchor": "middle", "font-size": 15, fill: card };
      return svg("g", {}, svg("rect", { ...box, rx: 13, fill: accent }), svg("text", label, text));
    });
    const heading = paragraph(title, { x, y: 15, width: WIDTH - 150 - x, height: 0 }, 25, 16);
    const beneath = paragraph(detail, { x: MARGIN, y: 48, width: WIDTH - 2 * MARGIN, height: 32 }, 17, 12);
    const mark = { x: WIDTH - MARGIN, y: 37, "text-anchor": "end", "font-size": 15, fill: soft };

    const legend = paragraph(key.filter(Boolean).join(" "), { ...COLUMN, y: 0, height: 130 }, 13, 11);
    const keyTop = court.y + court.height - legend.height;
    const noted = paragraph(
      note,
      { x: COLUMN.x + 16, y: 10, width: COLUMN.width - 28, height: keyTop - CAPTION_TOP - 90 },
      20,
      11,
    );
    const noteBox = { ...COLUMN, y: 0, height: noted.height + 22 };
    const noteTop = keyTop - (noted.height ? noteBox.height + 12 : 0);
    const noteCard = svg(
      "g",
      { transform: `translate(0 ${noteTop})`, display: !noted.height && "none" },
      svg("rect", { ...noteBox, rx: 6, fill: accent, "fill-opacity": 0.12 }),
      svg("rect", { ...noteBox, width: 4, fill: accent }),
      noted.element,
    );
    this.#repaint(
      ALL,
      svg("g", { "font-weight": 600 }, ...pills, heading.element),
      set(beneath.element, { fill: soft }),
      svg("text", mark, [count, "Q-Ball"].filter(Boolean).join(" · ")),
      set(legend.element, { fill: soft, transform: `translate(0 ${keyTop})` }),
      noteCard,
    );
    return noteTop - 8;
  }

  /** @param {NonNullable<Take["timeline"]>} shown @returns {Patch} the strip that it is on */
  #paintCurve(shown) {
    const [context, { element }, { soft }] = [this.#context, this.#timeline, this.palette];
    this.#timeline.draw(...shown);
    const chart = /** @type {Element} */ (element.querySelector(".plot > svg"));
    context.save();
    context.translate(CURVE.x, CURVE.y);
    paint(context, chart, fromStyleSheet);
    const ticks = [...element.querySelectorAll(".axis > *")].slice(0, 2).map(({ textContent }, index) => {
      return svg(
        "text",
        { x: -7, y: [20, CURVE.height - 21][index], "text-anchor": "end" },
        textContent ?? "",
      );
    });
    const bands = ["Shoot", "Pass", "Hold"].flatMap((text, index) => {
      const [x, y] = [CURVE.width + 10 + [0, 54, 101][index], CURVE.height - 4];
      const fill = getComputedStyle(chart.querySelector(`.${text.toLowerCase()}`) ?? chart).fill;
      return [
        svg("rect", { x, y: y - 9, width: 9, height: 9, rx: 2, fill }),
        svg("text", { x: x + 12, y }, text),
      ];
    });
    const label = svg("text", { x: CURVE.width + 10, y: 46 }, VALUE_NAMES[shown[2]]);
    paint(context, svg("g", { fill: soft, "font-size": 13 }, ...ticks, label, ...bands));
    context.restore();
    return this.#read({ ...CURVE, x: 0, width: WIDTH });
  }

  /** @param {number} share @returns {Box} */
  #paintPlayhead(share) {
    const bar = { ...CURVE, x: CURVE.x + share * CURVE.width - 1, width: 2.5 };
    paint(this.#context, svg("rect", { ...bar, fill: this.palette.accent }));
    return bar;
  }

  /** @param {Element} image @param {Box} box @param {string} result */
  #paintCourt(image, { x, y, width, height }, result = "") {
    const [context, { ink, card }] = [this.#context, this.palette];
    context.save();
    context.translate(x, y);
    context.clip(new Path2D(`M0 0H${width}V${height}H0z`));
    paint(context, image);
    if (result) {
      const size = Math.min(20, (width - 50) / textWidth(result, 1));
      const wide = textWidth(result, size) + 28;
      const words = {
        x: width - 10 - wide / 2,
        y: 34,
        "text-anchor": "middle",
        "font-size": size,
        "font-weight": 600,
      };
      paint(context, svg("rect", { x: width - 10 - wide, y: 10, width: wide, height: 36, rx: 8, fill: ink }));
      paint(context, svg("text", { ...words, fill: card }, result));
    }
    context.restore();
  }

  /** @param {Readout} readout @param {string} name */
  #paintFigures({ clocks, value }, name) {
    const { x, y, width } = COLUMN;
    const size = Math.min(18, width / textWidth(clocks, 1));
    this.#repaint(
      FIGURES,
      svg("text", { x, y: y + 20, "font-size": size, "font-weight": 600 }, clocks),
      svg("text", { x, y: y + 84, "font-size": 19, fill: this.palette.soft }, name),
      svg(
        "text",
        { x: x + width, y: y + 84, "font-size": 48, "font-weight": 650, "text-anchor": "end" },
        value,
      ),
      svg("rect", { x, y: y + 102, width, height: 1, fill: this.palette.soft, opacity: 0.4 }),
    );
  }

  /**
   * What has happened so far. The oldest go when there is no room.
   * @param {string[]} captions
   * @param {number} end
   */
  #paintStory(captions, end) {
    const lines = captions.map((text) => paragraph(text, { ...COLUMN, y: 0, height: 76 }, 19, 14));
    const tall = () => lines.reduce((sum, { height }) => sum + height + 5, 0);
    while (lines.length && tall() > end - CAPTION_TOP) lines.shift();
    let y = CAPTION_TOP;
    for (const [index, { element, height }] of lines.entries()) {
      const isLatest = index === lines.length - 1;
      set(element, {
        transform: `translate(0 ${y})`,
        "font-weight": isLatest && 600,
        fill: !isLatest && this.palette.soft,
      });
      y += height + 5;
    }
    const box = { x: COLUMN.x - 4, y: CAPTION_TOP, width: COLUMN.width + 24, height: end - CAPTION_TOP };
    this.#repaint(box, ...lines.map(({ element }) => element));
    return box;
  }
}
