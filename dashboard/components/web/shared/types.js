/**
 * The shapes that Python sends and gets back. Lengths are feet unless a name says pixels.
 *
 * @typedef {[number, number]} Point
 * @typedef {{x: number, y: number, vx?: number, vy?: number, path?: number[][]}} Mover
 * @typedef {Mover & {player_id?: number}} ScenePlayer
 * @typedef {object} Scene As in a scene file.
 * @property {number} format
 * @property {number} handler
 * @property {number} held_seconds
 * @property {number | null} shot_clock
 * @property {ScenePlayer[]} offense
 * @property {ScenePlayer[]} defense
 * @property {number} [period]
 * @property {number} [game_clock]
 * @property {number} [offense_team_id]
 * @property {number} [defense_team_id]
 * @property {Mover & {z: number}} [ball]
 *
 * @typedef {object} Numbers What the model says of one scene; lists follow `options`.
 * @property {string[]} options
 * @property {number[]} probability
 * @property {number[]} points
 * @property {number[]} q_ball
 * @property {number} scene_points
 * @property {number} scene_q_ball
 * @property {number[]} arrives The chance of each of the four passes; 0 where the model cannot say.
 * @property {number} best The clearly best option, or -1.
 * @property {string} [hold] In a replayed frame, the name for keeping the ball, as in "Drive".
 * @property {boolean[]} plausible likely enough to be called best
 *
 * @typedef {"probability" | "points" | "q_ball"} Measure
 * @typedef {{name: string, short: string, jersey: string, unseen: boolean}} Person
 * @typedef {{abbreviation: string, colour: string}} Kit
 * @typedef {{length: number, width: number, rim: Point, markings: Record<string, Point[]>}} Geometry
 *
 * @typedef {object} Picture Everything on the court at one instant. Lists of ten hold the offense first.
 * @property {Point[]} players
 * @property {number[] | null} ball x, y, z
 * @property {number} handler -1 for nobody
 * @property {Person[]} people
 * @property {Kit[]} kits offense, defense
 * @property {Numbers | null} numbers
 * @property {Numbers | null} before The numbers before any edit, where there is one.
 * @property {Measure} measure
 * @property {Point[] | null} origins Where everyone stood before any edit.
 * @property {Point[][]} trails Of the ten, then of the ball; or none.
 * @property {number | null} selected
 * @property {string | null} [option] The one to make stand out.
 *
 * @typedef {object} StreamlitHost What Streamlit gives a component on each call.
 * @property {string} key
 * @property {any} data
 * @property {ShadowRoot} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 *
 * @typedef {object} Host A component's link to Python, the same object for as long as it is mounted.
 * @property {any} data
 * @property {ShadowRoot} parentElement
 * @property {(report: unknown) => void} report
 * @property {boolean} isHeard Whether `data` takes account of every report.
 * @property {AbortSignal} signal Aborted when the component leaves the page.
 */
export {};
