/** What the replay and the still court share: a board, an editor, and the tools that work them. */

import { Board } from "./board.js";
import { onConnectionLost } from "../shared/connection.js";
import { ICONS, button, press } from "../shared/controls.js";
import { html, set } from "../shared/dom.js";
import { download } from "./download.js";
import { Glide } from "./glide.js";
import { CourtInput } from "./input.js";
import { allMoved, putBack, spotsOf } from "./scene.js";
import { LiveScores } from "./socket.js";

/** @import {Host, Picture} from "../shared/types.js" */
/** @import {Editor} from "./editor.js" */

const SETTLE_MS = 180; // after the last key press or scrub, before Python is told

/** @abstract */
export class Court {
  root = html("div", { class: "court", "data-testid": "court" });
  live = new LiveScores();
  motion = true;
  /** Whether the defense answers the edits. */
  react = false;
  glide = new Glide();
  /** @type {Editor | null} */
  editor = null;
  /** @type {number | null} */
  selected = null;
  #frameRequest = 0;
  #reportTimer = 0;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.board = new Board(host.data.geometry, () => this.draw(performance.now()));
    this.input = new CourtInput(this);
    this.board.layers.under.append(this.glide.goal);
    // The last report may never have arrived, and a restarted server knows only the address.
    onConnectionLost(() => this.board.editable && this.report(), host.signal);
    host.signal.addEventListener("abort", () => {
      clearTimeout(this.#reportTimer);
      this.live.close();
    });
    this.tools = {
      give: button("Give him the ball", () => this.input.giveBall(), { hint: "Or double-click him (B)" }),
      release: button("Let him react", () => this.#release(), { hint: "He stays where you put him until then" }),
      react: button("React", () => this.toggleReact(), {
        kind: "switch",
        hint: "A dragged attacker runs to his new spot, and a simulated defense answers (R)",
      }),
      undo: button("Undo", () => this.travel(-1), { icon: ICONS.undo, hint: "Undo (Ctrl+Z)" }),
      redo: button("Redo", () => this.travel(1), { icon: ICONS.redo, hint: "Redo (Ctrl+Shift+Z)" }),
      reset: button("Reset", () => this.reset(), { hint: "Put everyone back (Backspace)" }),
    };
    this.downloads = /** @type {const} */ (["png", "svg"]).map((kind) => {
      const text = kind.toUpperCase();
      const save = () => download(this.board, this.caption(), this.fileName(), kind);
      return button(`Download ${text}`, save, {
        icon: ICONS.download,
        text,
        hint: `The court as it stands, as ${text}`,
      });
    });
  }

  /** @returns {Picture} */
  picture() {
    throw new TypeError("abstract");
  }

  /** @returns {string[]} a title and a line of detail, for a download */
  caption() {
    throw new TypeError("abstract");
  }

  fileName() {
    return "q-ball-court";
  }

  /** Python's data, on the first call and on every change. */
  update() {
    this.board.paint();
    this.root.style.cssText = this.board.palette.worth
      .map((colour, index) => `--worth-${index}:${colour}`)
      .join(";");
    this.redraw();
  }

  /** @param {number} now */
  draw(now) {
    const { editor, tools, glide, selected } = this;
    const goals = editor && this.react ? spotsOf(editor.shown) : null;
    if (editor && goals) glide.toward(goals, now, editor.placed, editor);
    else glide.stop();
    if (glide.isMoving) this.redraw();
    glide.drawGoal(this.board, goals && selected !== null && selected < 5 ? goals[selected] : null);
    press(tools.react, this.react);
    set(tools.release, { hidden: !(this.react && editor?.placed.includes(selected ?? 0)) });
    set(tools.give, { hidden: !this.input.canGiveBall });
    set(tools.undo, { disabled: !this.canUndo });
    set(tools.redo, { disabled: !editor?.canRedo });
    set(tools.reset, { disabled: !editor?.isEdited });
    set(this.root, {
      "data-edited": String(editor?.isEdited ?? false),
      "data-editable": this.board.editable,
      "data-simulated": String(editor?.isSimulated ?? false),
    });
  }

  get canUndo() {
    return this.editor?.canUndo ?? false;
  }

  toggleReact() {
    if (this.tools.react.hidden) return;
    this.react = !this.react;
    if (this.editor) this.glide.start(spotsOf(this.editor.scene), this.editor);
    this.editor?.preview(this.editor.scene);
    this.report();
    this.redraw();
  }

  /** Hand the selected defender back to the simulation. */
  #release() {
    const { editor, selected } = this;
    if (editor && selected !== null) editor.commit(putBack(editor.scene, selected, editor.original));
  }

  /** The editor's scene as it is drawn, with anyone who is still running on his way. @param {Editor} editor */
  drawnScene(editor) {
    return allMoved(editor.shown, this.glide.spotsOn(editor));
  }

  /** The editor's part of the picture, with the ball wherever it is being carried. @param {Editor} editor */
  edited(editor) {
    const { carried } = this.input;
    const picture = editor.picture(this.drawnScene(editor));
    return { ...picture, ...(carried && { ball: [...carried, 6] }), selected: this.selected };
  }

  /** Draw once, before the screen's next frame. */
  redraw() {
    this.#frameRequest ||= requestAnimationFrame((now) => {
      this.#frameRequest = 0;
      if (!this.host.signal.aborted) this.draw(now);
    });
  }

  /** Tell Python how things stand, so that the rest of the page catches up. */
  report() {
    clearTimeout(this.#reportTimer);
  }

  reportSoon() {
    clearTimeout(this.#reportTimer);
    this.#reportTimer = setTimeout(
      () => (this.editor?.isBusy ? this.editor.commit() : this.report()),
      SETTLE_MS,
    );
  }

  /** @returns {Editor | null} the editor for a drag that is about to begin */
  startEditing() {
    clearTimeout(this.#reportTimer);
    return this.editor;
  }

  /** @param {number | null} slot */
  select(slot) {
    this.selected = slot;
    this.redraw();
  }

  /** @param {-1 | 1} steps undo or redo */
  travel(steps) {
    this.editor?.travel(steps);
  }

  reset() {
    if (this.editor?.isEdited) this.editor.commit(this.editor.original);
  }
}
