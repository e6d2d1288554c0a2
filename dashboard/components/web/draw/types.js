/**
 * What Draw's modules share. `qball/drawing.py` and `dashboard/draw/payloads.py` have the other side.
 *
 * @typedef {import("../shared/types.js").Point} Point
 * @typedef {{kind: "run" | "screen" | "pass" | "hand_off", player: number, path?: Point[]}} Stroke
 * @typedef {object} Drawing
 * @property {string} title
 * @property {import("../shared/types.js").Scene} scene
 * @property {Stroke[][]} steps
 * @property {boolean} shot
 *
 * @typedef {"cut" | "dribble" | "screen" | "pass" | "hand_off" | "shot"} Kind
 * @typedef {object} Move A stroke, placed on the court.
 * @property {number} step
 * @property {number} index of its stroke in the step; -1 for the shot
 * @property {Kind} kind
 * @property {number} player
 * @property {number} receiver -1 for nobody
 * @property {Point[]} line his way, or the ball's
 *
 * @typedef {{spots: Point[], holder: number, inbounding: boolean}} Stage The five attackers between two steps.
 * @typedef {{people: import("../shared/types.js").Person[], kits: import("../shared/types.js").Kit[]}} Cast
 *
 * @typedef {object} Run One simulated run, in frames.
 * @property {number[]} seconds
 * @property {Point[][]} xy
 * @property {number[][]} ball
 * @property {number[]} handler
 * @property {number[]} step of the drawing; -1 once the play has left it
 * @property {{seconds: number, spot: Point} | null} shot
 *
 * @typedef {object} Outcome What one way to end the play gives against one defense.
 * @property {string} shot who takes it, and from where
 * @property {string} points
 * @property {string} detail
 * @property {Run} run a typical one
 *
 * @typedef {object} Column One defense.
 * @property {string} title
 * @property {string} meaning
 * @property {Outcome} drawn
 * @property {Outcome | null} read the best other shot that the handler has off a ball screen
 * @property {boolean} is_read_better
 * @property {string} read_label
 *
 * @typedef {object} Answer
 * @property {Column[]} columns
 * @property {Record<"drawn" | "read", string>} verdicts
 * @property {string[]} cautions
 * @property {string} basis
 */
export {};
