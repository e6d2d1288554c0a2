/** The tools, and the line over the court that says what to do next, or acts on what is selected. */

import { ICONS, button, press } from "../shared/controls.js";
import { changeDetector, html, set } from "../shared/dom.js";
import { changed, inOtherStep } from "./edits.js";
import { describe } from "./moves.js";
import { KIND_NAMES, sampleOf } from "./notation.js";
import { SET_UP } from "./whiteboard.js";

/** @import {Editor} from "./editor.js" */
/** @import {Kind, Move, Stroke} from "./types.js" */

/** Each tool's key, and what to do with it. @type {Record<Kind, [string, string]>} */
const TOOLS = {
  cut: ["c", "Drag from the cutter to where he goes."],
  dribble: ["d", "Drag from the man with the ball."],
  screen: ["s", "Drag from the screener to where he sets it."],
  pass: ["p", "Pick who gets the pass."],
  hand_off: ["h", "Pick who takes the hand-off."],
  shot: ["x", "Whoever has the ball at the end shoots."],
};
const KINDS = /** @type {Kind[]} */ (Object.keys(TOOLS));
/** What else a stroke could be. @type {Partial<Record<Kind, [string, Stroke["kind"]]>>} */
const OTHER_KINDS = {
  cut: ["Make it a screen", "screen"],
  screen: ["Make it a cut", "run"],
  pass: ["Make it a hand-off", "hand_off"],
  hand_off: ["Make it a pass", "pass"],
};

export class Toolbox {
  prompt = html("div", { class: "prompt", role: "status" });
  #isNewPrompt = changeDetector();

  /** @param {Editor} editor @param {() => void} onUse */
  constructor(editor, onUse) {
    this.editor = editor;
    this.onUse = onUse;
    this.tools = KINDS.map((kind) => {
      const [key, hint] = TOOLS[kind];
      const tool = button(KIND_NAMES[kind], () => this.#use(kind), {
        hint: `${hint} (${key.toUpperCase()})`,
      });
      tool.prepend(sampleOf(kind));
      return tool;
    });
    this.undo = button("Undo", () => editor.travel(-1), {
      icon: ICONS.undo,
      text: "Undo",
      hint: "Undo (Ctrl+Z)",
    });
    this.redo = button("Redo", () => editor.travel(1), {
      icon: ICONS.redo,
      text: "Redo",
      hint: "Redo (Ctrl+Shift+Z)",
    });
    this.element = html(
      "div",
      { class: "tools", role: "group", "aria-label": "Tools" },
      ...this.tools,
      this.undo,
      this.redo,
    );
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether it was one of the tools' */
  key(event) {
    const [{ editor }, key] = [this, event.key.toLowerCase()];
    const kind = KINDS.find((each) => TOOLS[each][0] === key);
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return false;
      editor.travel(key === "y" || event.shiftKey ? 1 : -1);
    } else if (kind) this.#use(kind);
    else if (key === "b") this.#giveBall();
    else if (key === "backspace" || key === "delete") editor.erase();
    else if (key === "escape") editor.goTo(editor.step);
    else return false;
    return true;
  }

  draw() {
    const { editor } = this;
    const { drawing, tool, step, message, selection, history } = editor;
    this.tools.forEach((element, index) => press(element, KINDS[index] === tool));
    set(this.undo, { disabled: !history.canTravel(-1) });
    set(this.redo, { disabled: !history.canTravel(1) });
    const inputs = [drawing, tool, step, message, selection.player, selection.move?.index, editor.pen.isBusy];
    if (!this.#isNewPrompt(...inputs, editor.host.data.people)) return;
    const { move } = selection;
    const parts = move && !message ? this.#actionsOn(move) : [html("span", {}, message || this.#advice())];
    if (this.#canGiveBall)
      parts.push(button("Give him the ball", () => this.#giveBall(), { hint: "He starts with it (B)" }));
    set(this.prompt, { "data-refused": Boolean(message) }).replaceChildren(...parts);
  }

  /** @param {Kind} kind */
  #use(kind) {
    this.onUse();
    if (kind === "shot") this.editor.shoot();
    else this.editor.pick(kind === this.editor.tool ? "auto" : kind);
  }

  get #canGiveBall() {
    const { step, selection, drawing } = this.editor;
    return step === SET_UP && (selection.player ?? 5) < 5 && selection.player !== drawing.scene.handler;
  }

  #giveBall() {
    if (this.#canGiveBall) this.editor.ask({ do: "ball", slot: this.editor.selection.player }, true);
  }

  #advice() {
    const { editor } = this;
    const { drawing, tool, selection, moves, stage } = editor;
    if (editor.step === SET_UP) {
      return `Drag anyone to where he starts.${this.#canGiveBall ? "" : " Pick an attacker to give him the ball."}`;
    }
    if (selection.player !== null) {
      return `${editor.name(selection.player)}: pick a spot, or use the arrow keys, Space to turn and Enter to end.`;
    }
    if (tool !== "auto") return TOOLS[tool][1];
    if (!moves.length)
      return "Drag a player to make him cut or dribble. Drag from the ball to a teammate to pass.";
    if (drawing.shot) return "Press Play to see the defense react. Pick any stroke to change it.";
    const ending = stage.inbounding
      ? `Drag from ${editor.name(stage.holder)} to pass it in.`
      : "End with Shot.";
    return `Drag on from a ring for that man’s next move. ${ending}`;
  }

  /** @param {Move} move */
  #actionsOn(move) {
    const { editor } = this;
    const [other, isShot] = [OTHER_KINDS[move.kind], move.kind === "shot"];
    /** @param {string} name @param {-1 | 1} way */
    const shift = (name, way) =>
      button(name, () => editor.commitAt(inOtherStep(editor.drawing, move, way), move.step + way));
    return [
      html("b", {}, describe(move, editor.host.data.people)),
      ...(other
        ? [button(other[0], () => editor.commit(changed(editor.drawing, move, { kind: other[1] })))]
        : []),
      ...(isShot || !move.step ? [] : [shift("A step earlier", -1)]),
      ...(isShot ? [] : [shift("A step later", 1)]),
      button("Erase", () => editor.erase(), { hint: "Erase this stroke (Delete)" }),
    ];
  }
}
