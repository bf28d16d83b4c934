// Plays a game as plain JavaScript would, for `turnkeep check`: the module keeps what each call leaves in it, and the
// state stays one live object. A game with an open seed also runs in browsers, so it meets what they do differently.

import { host, INEXACT } from "./globals.js";
import * as harness from "./harness.js";

const { fail, rules } = harness;

/** @type {object} */
let state;
/** The live state, written as JSON after the last call. */
let text = "";

/** @typedef {import("./harness.js").Moment} Moment */

/** @type {(options: string, ...moment: Moment) => string} */
export const start = (options, ...moment) => {
  state = harness.firstState(options, moment);
  text = harness.toJson(state, "state");
  return `{"played":{"state":${text},"events":[]}}`;
};

/** @type {(options: string, move: string | null, seat: string, ...moment: Moment) => string} */
export const play = (options, move, seat, ...moment) => {
  const answer = harness.change(state, options, text, move, +seat, moment);
  text = harness.toJson(state, "state");
  return answer;
};

/** @type {(options: string, seat: string, ...moment: Moment) => string} */
export const retire = (options, seat, ...moment) => play(options, null, seat, ...moment);

/** @param {string} options */
export function describe(options) {
  const result = rules.result(JSON.parse(text), harness.contextOf(options)) ?? {};
  const unknown = Object.keys(result).find((field) => !["won", "winners", "places", "scores"].includes(field));
  if (unknown === undefined) return harness.describe(options, text);
  host.enter("result");
  return fail(`it has the unknown field ${unknown}; use won, winners, places or scores`);
}

/** @returns {string} Every pair of paths that lead to one object of the state, as JSON. */
export function alias() {
  /** @type {Map<object, string>} */
  const paths = new Map();
  /** @type {string[][]} */
  const pairs = [];
  /** @type {(value: any, path: string) => void} */
  const visit = (value, path) => {
    if (typeof value !== "object" || value === null) return;
    const other = paths.get(value);
    if (other) return void pairs.push([other, path]);
    paths.set(value, path);
    for (const key of Object.keys(value)) visit(value[key], Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`);
  };
  visit(state, "state");
  return JSON.stringify(pairs.slice(0, 1000));
}

/**
 * Replaces each named method of an object with `change(original)`.
 * @param {any} owner
 * @param {string[]} names
 * @param {(original: Function, name: string) => Function} change
 */
function replace(owner, names, change) {
  for (const name of names) owner[name] = change(owner[name], name);
}

function actAsBrowser() {
  // Each engine compares other pairs, in another order.
  for (const owner of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
    replace(owner, ["sort", "toSorted"], (sort) =>
      /** @this {unknown[]} */ function(/** @type {Function} */ compare) {
        return sort.call(this, compare && ((/** @type {unknown} */ one, /** @type {unknown} */ other) => {
          const before = harness.draws;
          const order = compare(one, other);
          if (harness.draws !== before) {
            fail("a sort's comparison draws chance, which a browser would draw differently; use ctx.random.shuffle");
          }
          if (typeof order === "boolean") {
            fail("a sort's comparison gives a boolean, by which a browser would sort differently; give a number");
          }
          return order;
        }));
      });
  }
  // A browser's last bit may differ, so this one does, and the states show whether that matters.
  replace(Math, INEXACT, (compute) => (/** @type {number[]} */ ...args) => {
    const value = compute(...args);
    return Number.isInteger(value) ? value : value * (1 + Number.EPSILON);
  });
}

if (rules.openSeed) actAsBrowser();
