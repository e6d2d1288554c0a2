/** A court that shows one scene. Python owns the scene: edits go to it, and it sends back what to show. */

import { MARGIN_FEET } from "./camera.js";
import { Court } from "./court.js";
import { html, set, svg, write } from "../shared/dom.js";
import { Editor } from "./editor.js";
import { mounter } from "../shared/mount.js";
import { Velocities, crossOf, halosOf, heatOf, suggestionsOf } from "./overlays.js";
import { Headline, legend } from "./panel.js";
import { same, spotsOf } from "./scene.js";
import { VALUE_NAMES, amount, optionName, worthOf } from "../shared/words.js";

/** @import {Host, Kit, Measure, Numbers, Person, Picture, Point, Scene} from "../shared/types.js" */
/**
 * @typedef {object} Data
 * @property {Scene} scene
 * @property {Scene} original
 * @property {Numbers} numbers
 * @property {Numbers} before
 * @property {boolean} motion
 * @property {boolean | null} react null where it is not offered
 * @property {Scene | null} reacted
 * @property {string} key
 * @property {Person[]} people
 * @property {Kit[]} kits
 * @property {string} title
 * @property {string} note
 * @property {Measure} measure
 * @property {string | null} option
 * @property {boolean} headline_option
 * @property {boolean} editable
 * @property {boolean} velocities
 * @property {number | null} selected
 * @property {number[] | null} halos
 * @property {Point[] | null} suggestions
 * @property {import("./overlays.js").Heat | null} heat
 */

/** By the court's key. Streamlit builds a court anew when it moves on the page, and Undo must outlast that.
 * @type {Map<string, Editor>} */
const editors = new Map();

export class Still extends Court {
  #title = html("strong", { class: "title" });
  #note = html("span", { class: "badge" });
  #headline = new Headline();
  #legend = html("div");
  #marks = svg("g");
  #cross = svg("g");
  #velocities = new Velocities(this);
  #editing = html("div", { class: "group" }, ...Object.values(this.tools));
  /** How far from the baseline anyone has stood. It never falls, so that a drop seldom moves the camera. */
  #depth = 0;
  /** The scene as last reported to Python, or taken from it. @type {Scene | null} */
  #agreed = null;

  /** @param {Host} host */
  constructor(host) {
    super(host);
    this.board.layers.under.append(this.#marks, this.#velocities.shafts);
    this.board.layers.over.append(this.#cross);
    set(this.root, { class: "court still", tabindex: -1 }).append(
      html("header", {}, this.#title, this.#note, this.#headline.element),
      this.board.element,
      html("footer", {}, this.#legend, this.#editing, html("div", { class: "group" }, ...this.downloads)),
    );
    this.root.addEventListener("keydown", (event) => this.input.key(event) && event.preventDefault());
  }

  /** @returns {Data} */
  get data() {
    return this.host.data;
  }

  update() {
    super.update();
    const { data, board } = this;
    board.editable = data.editable;
    this.motion = data.motion;
    if (data.editable) this.live.connect();
    const isNew = !this.editor || !same(this.editor.original, data.original);
    const kept = editors.get(data.key);
    const editor = kept && same(kept.original, data.original) ? kept : new Editor(this, data.original);
    editors.set(data.key, (this.editor = Object.assign(editor, { owner: this, before: data.before })));
    // Python's scene would undo any edit that it has not heard of.
    if (isNew || (this.host.isHeard && same(editor.scene, this.#agreed) && !editor.isBusy)) {
      editor.scene = this.#agreed = data.scene;
      this.react = Boolean(data.react);
      editor.offer(data);
      editor.record(data.scene);
      this.selected = data.selected;
      const deepest = Math.max(...[data.scene, data.original].flatMap(spotsOf).map(([x]) => x));
      this.#depth = isNew ? deepest : Math.max(deepest, this.#depth);
    }
    editor.offer(data);
    board.layers.floor.replaceChildren(...heatOf(board, data.heat));
    this.#legend.replaceChildren(legend(data.heat?.legend));
    write(this.#title, data.title);
    set(this.tools.react, { hidden: data.react === null });
    set(this.#editing, { hidden: !data.editable });
  }

  /** @returns {Picture} */
  picture() {
    const { people, kits, measure, option } = this.data;
    return { ...this.edited(/** @type {Editor} */ (this.editor)), people, kits, measure, option, trails: [] };
  }

  /** @param {number} now */
  draw(now) {
    const { data, board, editor } = this;
    if (!editor) return;
    super.draw(now);
    const picture = this.picture();
    const half = board.camera.geometry.length / 2;
    if (this.#depth > half + MARGIN_FEET) board.camera.showAll();
    else board.camera.showHalf(this.#depth + MARGIN_FEET, 0);
    board.draw(picture, this.#velocities.draw(this.drawnScene(editor), data.velocities));
    this.#marks.replaceChildren(
      ...halosOf(board, picture.players, data.halos),
      ...suggestionsOf(board, picture.players, data.suggestions),
    );
    this.#cross.replaceChildren(...crossOf(board, data.heat?.best));
    // Overlays belong to Python's scene, so they fade while an edit is being dragged.
    const isPythons = same(editor.scene, data.scene) && this.react === Boolean(data.react);
    set(this.#marks, { opacity: isPythons ? null : 0.35 });
    write(set(this.#note, { hidden: !this.#badge }), this.#badge);
    this.#headline.draw(...this.#value(picture));
    set(this.root, { "data-numbers": editor.isCurrent && !this.glide.isMoving ? "current" : "waiting" });
  }

  get #badge() {
    const notes = new Set([...this.data.note.split(" · "), this.editor?.isSimulated && "Simulated"]);
    return [...notes].filter(Boolean).join(" · ");
  }

  /** @param {Picture} picture @returns {Parameters<Headline["draw"]>} the scene's value, or the featured option's */
  #value({ numbers, before, measure, option, people }) {
    const worth = worthOf(measure);
    if (!option || !this.data.headline_option || !numbers?.options.includes(option)) {
      return [VALUE_NAMES[worth], numbers?.[`scene_${worth}`], before?.[`scene_${worth}`]];
    }
    // No change is shown: beside another court it would read as the gap between the two.
    const value = numbers[worth][numbers.options.indexOf(option)];
    return [`${optionName(option, people, numbers.hold)}: ${worth === "points" ? "points" : VALUE_NAMES[worth]}`, value, undefined];
  }

  /** @param {number | null} slot */
  select(slot) {
    if (slot === this.selected) return;
    super.select(slot);
    this.report();
  }

  report() {
    super.report();
    const { scene, original } = /** @type {Editor} */ (this.editor);
    this.host.report({ original, before: this.#agreed, scene, selected: this.selected, react: this.react });
    this.#agreed = scene;
  }

  caption() {
    const [name, worth] = this.#value(this.picture());
    const value = worth === undefined ? "" : `${name} ${amount(worth, "points")}`;
    return [this.data.title, [value, this.#badge, "Q-Ball"].filter(Boolean).join(" · ")];
  }
}

export default mounter(Still);
