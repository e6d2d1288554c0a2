/**
 * A form in a dialog that the browser owns. Streamlit's dialogs are torn down at every run of the page, and
 * the court causes runs as it plays. Here the text and the caret stay put until Python has stored the text.
 */

import { isConnected, onConnectionLost } from "../shared/connection.js";
import { html, set, write } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";

/** @import {Host} from "../shared/types.js" */
/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {"line" | "text" | "choice"} kind
 * @property {string} value
 * @property {string} placeholder
 * @property {number} limit in letters
 * @property {string[]} options a choice's alternatives, or a line's suggestions
 *
 * @typedef {object} Form
 * @property {string} id
 * @property {string} title
 * @property {string} text
 * @property {Field[]} fields
 * @property {Record<string, string>} actions their labels; Enter takes the first
 * @property {unknown} subject sent back with the values, so that a restarted server knows what they are for
 */

const NOTICE = "Q-Ball is not answering. Keep this open: it will be saved when the server is back.";

/** Python goes on sending the last form after it is closed. @type {Set<string>} */
const opened = new Set();

/** @param {Field} field */
function fieldOf({ name, label, kind, value, placeholder, limit, options }) {
  if (kind === "choice") {
    const radios = options.map((option, index) =>
      html("label", {}, html("input", { type: "radio", name, value: index, checked: !index }), option),
    );
    return html("div", { class: "choice", role: "radiogroup", "aria-label": label }, ...radios);
  }
  const attributes = { name, placeholder, maxlength: limit, autocomplete: "off", "aria-label": label };
  const box = kind === "text" ? html("textarea", { ...attributes, rows: 4 }) : html("input", attributes);
  box.value = value;
  if (options.length) box.addEventListener("focus", () => box.select()); // typing starts another name
  const suggestions = options.map((option) => {
    const chip = html("button", { type: "button", title: option }, html("span", { class: "name" }, option));
    chip.addEventListener("click", () => (box.value = option));
    return chip;
  });
  return html("div", {}, html("label", {}, label, box), html("div", { class: "chips" }, ...suggestions));
}

class FormDialog {
  root = html("dialog", { class: "court form", role: "dialog" });
  #problem = html("p", { class: "problem", role: "alert" });
  /** For the answer to a submission. */
  #isWaiting = false;
  #hasUnwarnedText = false;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    onConnectionLost(() => this.#isWaiting && write(this.#problem, NOTICE), host.signal);
    // Streamlit's shortcuts cannot see into a component, and would take a typed "r" for Rerun.
    for (const name of ["keydown", "keyup"]) this.root.addEventListener(name, (key) => key.stopPropagation());
    this.root.addEventListener("input", () => (this.#hasUnwarnedText = true));
    this.root.addEventListener("close", () => !this.root.open && (this.#isWaiting = false));
    this.root.addEventListener("cancel", (escape) => {
      if (!this.#hasUnwarnedText) return;
      escape.preventDefault();
      this.#hasUnwarnedText = false;
      write(this.#problem, "This is not saved. Press Esc again to throw it away.");
    });
  }

  update() {
    const { form, problem } = this.host.data;
    if (this.#isWaiting && this.host.isHeard) {
      this.#await(false);
      write(this.#problem, problem);
      if (!problem) this.root.close();
    }
    if (form && !opened.has(form.id)) this.#open(form);
  }

  /** @param {Form} form */
  #open({ id, title, text, fields, actions, subject }) {
    opened.add(id);
    const cancel = html("button", { type: "button" }, "Cancel");
    const buttons = Object.entries(actions).map(([value, label], index) =>
      html("button", { type: "submit", value, class: !index && "primary" }, label),
    );
    const element = html(
      "form",
      {},
      html("h2", {}, title),
      html("p", {}, text),
      ...fields.map(fieldOf),
      this.#problem,
      html("footer", {}, ...buttons, cancel),
    );
    cancel.addEventListener("click", () => this.root.close());
    element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#isWaiting) return;
      const action = (event.submitter ?? buttons[0]).getAttribute("value");
      const values = Object.fromEntries(
        [...new FormData(element)].map(([name, value]) => [name, `${value}`.replaceAll("\r\n", "\n")]),
      );
      this.#await(true);
      this.host.report({ action, subject, values });
    });
    set(this.root, { "aria-label": title }).replaceChildren(element);
    this.#hasUnwarnedText = false;
    this.#await(false);
    if (!this.root.open) this.root.showModal();
    const boxes = [...element.querySelectorAll("textarea, input:not([type=radio])")];
    const typed = /** @type {HTMLInputElement[]} */ (boxes);
    (typed.find((box) => !box.value) ?? typed[0] ?? cancel).focus();
  }

  /** While it waits, nothing more can be typed: it would not be in what was sent.
   * @param {boolean} isWaiting */
  #await(isWaiting) {
    this.#isWaiting = isWaiting;
    write(this.#problem, isWaiting && !isConnected() ? NOTICE : "");
    set(this.root, { "aria-busy": isWaiting && "true" });
    for (const box of this.root.querySelectorAll("textarea, input")) set(box, { readonly: isWaiting });
  }
}

export default mounter(FormDialog);
