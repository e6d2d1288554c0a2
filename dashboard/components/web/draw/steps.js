/** The list of steps, each with its strokes in words. */

import { button, press } from "../shared/controls.js";
import { changeDetector, html, set } from "../shared/dom.js";
import { withNewStep, withStepsSwapped, withoutStep } from "./edits.js";
import { describe } from "./moves.js";
import { sampleOf } from "./notation.js";
import { SET_UP } from "./whiteboard.js";

/** @import {Editor} from "./editor.js" */

const ICONS = {
  up: "M5.5 12 10 7.5l4.5 4.5",
  down: "M5.5 8 10 12.5 14.5 8",
  remove: "M6 6l8 8M14 6l-8 8",
  add: "M10 5v10M5 10h10",
};

export class StepList {
  #list = html("div", { class: "list" });
  #isNew = changeDetector();

  /** @param {Editor} editor @param {() => void} onUse */
  constructor(editor, onUse) {
    this.editor = editor;
    this.onUse = onUse;
    const hint = "What is in one step happens together. The next starts when it ends (N)";
    const add = button("Add a step", () => this.#add(), { icon: ICONS.add, text: "Add a step", hint });
    this.element = html("div", { class: "steps", role: "group", "aria-label": "Steps" }, this.#list, add);
    this.element.addEventListener("click", onUse, { capture: true });
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether it was one of the steps' */
  key({ key }) {
    const { editor } = this;
    const step = editor.step + (key === "]" ? 1 : -1);
    if (key.toLowerCase() === "n") this.#add();
    else if (key !== "[" && key !== "]") return false;
    else if (step >= SET_UP && step < editor.drawing.steps.length) editor.goTo(step);
    this.onUse();
    return true;
  }

  draw() {
    const { drawing, step, selection, host } = this.editor;
    if (!this.#isNew(drawing, step, selection.move?.index, host.data.people)) return;
    const focused = this.#list.querySelector(":focus")?.getAttribute("data-place");
    const hint = "Move the starting spots, and give someone else the ball";
    const setUp = html("section", {}, this.#heading("Starting spots", SET_UP, hint));
    this.#list.replaceChildren(setUp, ...drawing.steps.map((_, each) => this.#section(each)));
    const again = this.#list.querySelector(`[data-place="${focused}"]`);
    if (again instanceof HTMLElement) again.focus();
    const current = this.#list.children[step + 1];
    if (current instanceof HTMLElement)
      this.#list.scrollTop = current.offsetTop + current.offsetHeight - this.#list.clientHeight;
  }

  #add() {
    const { editor } = this;
    editor.commitAt(withNewStep(editor.drawing, editor.step + 1), editor.step + 1);
  }

  /** @param {string} name @param {number} step @param {string} hint */
  #heading(name, step, hint = name) {
    const heading = button(name, () => this.editor.goTo(step), { kind: "step", hint });
    return set(heading, { "aria-current": step === this.editor.step && "step", "data-place": step });
  }

  /** @param {number} step */
  #section(step) {
    const { editor } = this;
    const { drawing, layout, selection } = editor;
    /** @param {string} name @param {string} icon @param {number} to */
    const swap = (name, icon, to) =>
      to in drawing.steps
        ? [button(name, () => editor.commitAt(withStepsSwapped(editor.drawing, step, to), to), { icon })]
        : [];
    const actions = [
      ...swap("Move this step earlier", ICONS.up, step - 1),
      ...swap("Move this step later", ICONS.down, step + 1),
      button("Delete this step", () => editor.commitAt(withoutStep(editor.drawing, step), step), {
        icon: ICONS.remove,
      }),
    ];
    const strokes = layout.moves
      .filter((move) => move.step === step)
      .map((move) => {
        const words = describe(move, editor.host.data.people);
        const row = button(words, () => editor.select({ move }), { kind: "stroke" });
        row.replaceChildren(sampleOf(move.kind), html("span", { class: "name" }, words));
        return press(
          set(row, { "data-place": `${step} ${move.index}` }),
          step === editor.step && move.index === selection.move?.index,
        );
      });
    const heading = html(
      "div",
      { class: "group" },
      this.#heading(`Step ${step + 1}`, step),
      ...(step === editor.step ? actions : []),
    );
    return html("section", {}, heading, ...strokes);
  }
}
