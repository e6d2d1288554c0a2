/** An entry's note on the floor, in the corner where it hides least of the play. */

import { changeDetector, html, set, write } from "../shared/dom.js";

const CORNERS = ["bottom right", "bottom left", "top left"]; // the play's result has the fourth

/** @param {DOMRect} thing @param {DOMRect} cover */
function hiddenShare(thing, cover) {
  const wide = Math.min(thing.right, cover.right) - Math.max(thing.left, cover.left);
  const tall = Math.min(thing.bottom, cover.bottom) - Math.max(thing.top, cover.top);
  return wide < 0 || tall < 0 ? 0 : ((wide + 1) * (tall + 1)) / ((thing.width + 1) * (thing.height + 1));
}

export class Note {
  #element = html("p", { class: "entry-note", "data-testid": "entry-note", hidden: true });
  #isNew = changeDetector();

  /** @param {import("../court/board.js").Board} board */
  constructor(board) {
    this.board = board;
    board.element.append(this.#element);
  }

  /** After the board and its drawings. It keeps its corner through a drag.
   * @param {string} text @param {import("./telestration.js").Entry | null} entry */
  draw(text, entry) {
    const [note, { camera, element: stage }] = [this.#element, this.board];
    write(set(note, { hidden: !text }), text);
    const drawn = JSON.stringify(text && [entry?.pause, entry?.shapes]);
    if (!this.#isNew(text, drawn, camera.width, camera.height, camera.upright) || !text) return;
    const things = stage.querySelectorAll("[data-player], [data-shape]");
    const boxes = [...things].map((thing) => thing.getBoundingClientRect());
    const hidden = CORNERS.map((corner) => {
      const cover = set(note, { "data-corner": corner }).getBoundingClientRect();
      return boxes.reduce((sum, box) => sum + hiddenShare(box, cover), 0);
    });
    set(note, { "data-corner": CORNERS[hidden.indexOf(Math.min(...hidden))] });
  }
}
