/** The page's top line: the play's name, where to start, and the ways to keep and share it. */

import { ICONS, button } from "../shared/controls.js";
import { changeDetector, html, set, write } from "../shared/dom.js";
import { downloadDiagram } from "./diagram.js";

/** @import {Dialog} from "./dialogs.js" */
/** @import {Editor} from "./editor.js" */

const FROM_FILE = "file";

export class Menu {
  #title = html("strong", { class: "title" });
  #starts = html("select", { "aria-label": "Start from", class: "outlined" });
  #chooser = html("input", { type: "file", accept: ".json", hidden: true, "aria-label": "A play file" });
  #isNew = changeDetector();

  /** @param {Editor} editor @param {Dialog} dialog */
  constructor(editor, dialog) {
    this.editor = editor;
    this.#starts.addEventListener("change", () => {
      const { value } = this.#starts;
      if (value === FROM_FILE) this.#chooser.click();
      else editor.ask({ do: "start", name: value }, true);
      this.#starts.value = "";
      this.#starts.blur();
    });
    this.#chooser.addEventListener("change", () => this.#upload());
    this.save = button("Save", () => editor.host.report({ do: "save" }), {
      hint: "Name it, keep it, and add it to a playlist",
    });
    this.file = button("Download the play file", () => this.#downloadFile(), {
      icon: ICONS.download,
      text: "Play file",
      hint: "JSON, which opens here again and runs in qball simulate",
    });
    const diagrams = /** @type {const} */ (["png", "svg"]).map((kind) => {
      const text = kind.toUpperCase();
      const save = () => {
        const { data } = editor.host;
        downloadDiagram(
          this.element,
          editor.drawing,
          data,
          [editor.drawing.title, data.caption],
          data.file_stem,
          kind,
        );
      };
      return button(`Download ${text}`, save, {
        icon: ICONS.download,
        text,
        hint: `A diagram of every step, as ${text}`,
      });
    });
    this.element = html(
      "header",
      { class: "menu" },
      this.#starts,
      button("Players and clocks", () => dialog.showLineups(), { kind: "outlined" }),
      this.#title,
      this.#chooser,
      html(
        "div",
        { class: "group" },
        this.save,
        button("Share", () => dialog.showAddress()),
        this.file,
        ...diagrams,
        button("Keys", () => dialog.showKeys(), { hint: "Drawing by keyboard (?)" }),
      ),
    );
  }

  draw() {
    const { host, drawing } = this.editor;
    const { starts, why_not_save, file } = host.data;
    write(this.#title, drawing.title);
    set(this.save, { disabled: Boolean(why_not_save), ...(why_not_save && { title: why_not_save }) });
    set(this.file, { disabled: !file || !host.isHeard });
    if (!this.#isNew(starts)) return;
    /** @type {[string, [string, string][]][]} */
    const groups = JSON.parse(starts);
    this.#starts.replaceChildren(
      html("option", { value: "", hidden: true }, "Start from…"),
      ...groups.map(([label, choices]) =>
        html("optgroup", { label }, ...choices.map(([value, name]) => html("option", { value }, name))),
      ),
      html("optgroup", { label: "Elsewhere" }, html("option", { value: FROM_FILE }, "A play file…")),
    );
  }

  async #upload() {
    const [{ editor }, file] = [this, this.#chooser.files?.[0]];
    if (!file) return;
    const most = editor.host.data.limits.file_bytes;
    if (file.size > most) editor.say(`${file.name} is over the limit of ${most / 2 ** 20} MB for one play.`);
    else {
      const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte));
      editor.ask({ do: "open", name: file.name, content: btoa(bytes.join("")) }, true);
    }
    this.#chooser.value = "";
  }

  #downloadFile() {
    const { file, file_stem } = this.editor.host.data;
    html("a", {
      href: `data:application/json,${encodeURIComponent(file)}`,
      download: `${file_stem}.json`,
    }).click();
  }
}
