/** Numbers and options in a coach's words. */

/** @import {Measure, Numbers, Person} from "./types.js" */

/** Ends a download's caption, where the bare name would read as the unit of the figure before it. */
export const CREDIT = "Made with Q-Ball";
export const VALUE_NAMES = { points: "Expected points", q_ball: "Q-Ball score" };

/** @param {Measure} measure on the lines @returns {"points" | "q_ball"} the value that goes with it */
export const worthOf = (measure) => (measure === "q_ball" ? measure : "points");

/** @param {number} value @param {Measure} measure */
export function amount(value, measure) {
  if (measure !== "probability") return value.toFixed(2).replace("-", "−");
  return value < 0.005 ? "<1%" : `${Math.round(value * 100)}%`;
}

/** @param {number} value @param {number | undefined} before @param {Measure} measure */
export function change(value, before, measure) {
  if (before === undefined) return "";
  // The difference of the two numbers as shown, so that a reader's own subtraction agrees.
  const hundredths = Math.round(value * 100) - Math.round(before * 100);
  const size = Math.abs(hundredths);
  const sign = hundredths > 0 ? "+" : hundredths < 0 ? "−" : "±";
  return sign + (measure === "probability" || !size ? size : (size / 100).toFixed(2));
}

/** @param {Numbers} numbers @param {Numbers | null} before @param {number} column @param {Measure} measure */
export function optionChange(numbers, before, column, measure) {
  return change(
    numbers[measure][column],
    before?.[measure][before.options.indexOf(numbers.options[column])],
    measure,
  );
}

/** @param {string} option @returns {number | null} the slot that it passes to */
export const receiver = (option) => (option.startsWith("pass:") ? Number(option.slice(5)) : null);

/** @param {string} option @param {Person[]} people @param {string} hold as in "Drive" */
export function optionName(option, people, hold = "Hold") {
  const slot = receiver(option);
  if (slot !== null) return `Pass to ${people[slot].short}`;
  return option === "shoot" ? "Shoot" : hold;
}

/** @param {Numbers} numbers @param {number} column @param {Person[]} people @returns {string} empty for all but a pass */
export function riskAndReward(numbers, column, people) {
  const [arrives, slot] = [numbers.arrives[column - 1], receiver(numbers.options[column])];
  if (!arrives || slot === null) return "";
  const [chance, reward] = [Math.min(arrives, 0.99), numbers.points[column] / arrives];
  return `To ${people[slot].short}: arrives ${amount(chance, "probability")}, worth ${amount(reward, "points")} if it does`;
}

/** @param {number} slot of the ten @returns {string} as in `offense:0` */
export const slotName = (slot) => (slot < 5 ? `offense:${slot}` : `defense:${slot - 5}`);
