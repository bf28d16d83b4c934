// Runs the harness in a browser or in Node. For the length of each call, the built-ins whose answers depend on the machine
// give those of the server's QuickJS, as src/scripts/worker/globals.js has prepared it.

import { words } from "./chance.js";
import * as harness from "./harness.js";
/** @import { Rules } from "./types.js" */

/** The harness's host in the library, which cannot see pending promises. */
const HOST = { edition: () => 3, pending: () => 0, bytes: (/** @type {string} */ text) => new Blob([text]).size };

const { random: ownRandom } = Math;
const { now: ownNow } = Date;
let isRunning = false;

// `Math.random` is wrapped for good, since rules may save it while they load, as lodash does.
const random = () => (isRunning ? harness.chance.fraction() : ownRandom());
Reflect.set(Math, "random", random);

/** @type {DateConstructor} */
const GameDate = new Proxy(Date, {
  // Rules may have put a `Date.now` of their own in place.
  get: (target, name) => (name === "now" && target.now === ownNow ? harness.now : Reflect.get(target, name)),
  apply: () => String(new GameDate()),
  construct: (target, args, subclass) =>
    Reflect.construct(target, args.length > 1 ? [Reflect.apply(target.UTC, target, args)] : args.length > 0 ? args : [harness.now()],
      subclass),
});

/** @type {(write: (value: any, ...args: any[]) => unknown) => Function} Makes a method of a function that takes its receiver first. */
const method = (write) =>
  /** @this {unknown} */ function(/** @type {unknown[]} */ ...args) {
    return write(this, ...args);
  };

/** @type {(one: unknown, other: unknown) => number} Compares texts by their code points in NFC. */
function compareTexts(one, other) {
  const [left, right] = [one, other].map((text) => Array.from(String(text).normalize(), (character) => character.codePointAt(0) ?? 0));
  const at = left.findIndex((point, index) => point !== right[index]);
  return Math.sign(at >= 0 && at < right.length ? left[at] - right[at] : left.length - right.length);
}

const twoDigits = (/** @type {number} */ number) => String(number).padStart(2, "0");

/** @type {(...names: ("day" | "time" | "localDay" | "localTime")[]) => Function} Makes a method that writes these parts of a date. */
const dateWriter = (...names) => method((/** @type {Date} */ date) => {
  if (Number.isNaN(date.getTime())) return "Invalid Date";
  const [weekday, day, month, year, time] = date.toUTCString().split(/,? /);
  const hours = date.getUTCHours();
  const parts = {
    day: `${weekday} ${month} ${day} ${year}`,
    time: `${time} GMT+0000`,
    localDay: `${twoDigits(date.getUTCMonth() + 1)}/${day}/${year}`,
    localTime: `${twoDigits(hours % 12 || 12)}${time.slice(2)} ${hours < 12 ? "AM" : "PM"}`,
  };
  return names.map((name) => parts[name]).join(names[0] === "localDay" ? ", " : " ");
});

const inUtc = Object.getOwnPropertyNames(Date.prototype).filter((name) => /^.etUTC/.test(name));

/** @type {[owner: object, members: Record<string, unknown>][]} */
const SERVER_BUILT_INS = [
  [globalThis, { Date: GameDate, structuredClone: (/** @type {unknown} */ value) => JSON.parse(harness.toJson(value, "the value")) }],
  [Math, { random }],
  [Number.prototype, { toLocaleString: method(String) }],
  [BigInt.prototype, { toLocaleString: method(String) }],
  [String.prototype, {
    localeCompare: method(compareTexts),
    toLocaleLowerCase: String.prototype.toLowerCase,
    toLocaleUpperCase: String.prototype.toUpperCase,
  }],
  [Date.prototype, {
    ...Object.fromEntries(inUtc.map((name) => [name.replace("UTC", ""), Reflect.get(Date.prototype, name)])),
    getTimezoneOffset: () => 0,
    toString: dateWriter("day", "time"),
    toDateString: dateWriter("day"),
    toTimeString: dateWriter("time"),
    toLocaleString: dateWriter("localDay", "localTime"),
    toLocaleDateString: dateWriter("localDay"),
    toLocaleTimeString: dateWriter("localTime"),
  }],
];

/** @type {(builtIns: typeof SERVER_BUILT_INS) => typeof SERVER_BUILT_INS} Puts built-ins in place, and gives those that were there. */
const exchange = (builtIns) =>
  builtIns.map(([owner, members]) => {
    const before = Object.fromEntries(Object.keys(members).map((name) => [name, Reflect.get(owner, name)]));
    Object.assign(owner, members);
    return [owner, before];
  });

/**
 * Makes one call to the harness with the chance of one step, and parses its answer.
 * @param {Rules} rules
 * @param {string} seed
 * @param {number} step
 * @param {() => string} call
 * @returns {any}
 */
export function runHarness(rules, seed, step, call) {
  const stream = words(seed, step);
  let entered = "";
  harness.connect({ ...HOST, enter: (name) => void (entered = name), word: () => stream.next().value });
  harness.adopt({ default: rules });
  const own = exchange(SERVER_BUILT_INS);
  isRunning = true;
  try {
    return JSON.parse(call());
  } catch (error) {
    // The harness's messages call the function "it", while an error of the rules has a stack that shows the place.
    if (!(error instanceof Error && error.name === "HarnessError")) throw error;
    throw new Error(`\`${entered}\` failed: ${error.message}`, { cause: error });
  } finally {
    isRunning = false;
    exchange(own);
  }
}
