// Prepares QuickJS's globals for a rules.js, so that nothing can differ between a game and its replay.

import { chance, connect, flawIn, now as entryTime, rules, toJson } from "./harness.js";

/**
 * The worker's functions, which include the mathematics of the crate libm.
 * @typedef {import("./harness.js").Host & WorkerCalls & Record<string, (...args: any[]) => any>} Host
 */
/**
 * @typedef {object} WorkerCalls
 * @property {(text: string) => void} log
 * @property {() => number} elapsed The milliseconds since this call began.
 * @property {() => number} onError Notes how deep the stack is, and gives the length of a stack trace.
 */

/** What the clock shows while a module loads: the start of 2000. */
const LOADING_TIME = 946_684_800_000;
/** The functions of `Math` whose last bit the language leaves open. */
export const INEXACT = "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log1p log2 log10 cbrt pow hypot"
  .split(" ");
const SILENT_CONSOLE = "clear count countReset groupEnd profile profileEnd time timeEnd timeLog timeStamp".split(" ");
const PRINTING_CONSOLE = "log debug info warn error dir dirxml table trace group groupCollapsed".split(" ");
const { parse, stringify } = JSON;

/** @type {Host} */
export let host;
let isFirstEdition = false;

function removeClock() {
  const now = () => (rules || isFirstEdition ? entryTime() : LOADING_TIME);
  Date.now = now;
  Date.prototype.constructor = globalThis.Date = new Proxy(Date, {
    apply: (target) => String(new target(now())),
    construct: (target, args, subclass) =>
      Reflect.construct(target, args.length > 1 ? [Reflect.apply(Date.UTC, Date, args)] : args.length > 0 ? args : [now()], subclass),
  });
  // Windows does not read the worker's TZ.
  for (const name of Object.getOwnPropertyNames(Date.prototype).filter((name) => /^.etUTC/.test(name))) {
    Reflect.set(Date.prototype, name.replace("UTC", ""), Reflect.get(Date.prototype, name));
  }
  Date.prototype.getTimezoneOffset = () => 0;
}

function usePortableMathematics() {
  const [pow, hypot, atan2] = [host.pow, host.hypot, host.atan2];
  for (const name of INEXACT) {
    const compute = host[name === "log" ? "ln" : name];
    Reflect.set(Math, name, (/** @type {number} */ x) => compute(+x));
  }
  Math.atan2 = (y, x) => atan2(+y, +x);
  // Unlike C, JavaScript has no power of 1 to an exponent that is not finite.
  Math.pow = (x, y) => (Math.abs(x) === 1 && !isFinite(y) ? NaN : pow(+x, +y));
  Math.hypot = (...sides) => sides.reduce((length, side) => hypot(length, +side), 0);
}

function createConsole() {
  /** @param {unknown} value */
  const shown = (value) => (typeof value === "object" && !flawIn(value, 0) ? stringify(value) : String(value));
  /** @param {unknown[]} values */
  const log = (...values) => void host.log(values.map(shown).join(" ").toWellFormed());
  const silent = () => {};
  /** @type {(holds: unknown, ...values: unknown[]) => void} */
  const assert = (holds, ...values) => void (holds || log("Assertion failed", ...values));
  return Object.fromEntries([...SILENT_CONSOLE.map((name) => [name, silent]), ...PRINTING_CONSOLE.map((name) => [name, log]), ["assert",
    assert]]);
}

/**
 * Replaces the clock, chance, the console and inexact mathematics. The worker calls it before it loads rules.js.
 * @param {Host} given
 */
export function prepare(given) {
  connect(host = given);
  isFirstEdition = host.edition() === 1;
  Math.random = () => chance.fraction();
  removeClock();
  for (const name of ["performance", "WeakRef", "FinalizationRegistry"]) Reflect.deleteProperty(globalThis, name);
  // `structuredClone` is the usual way for a bot to try a move on a copy.
  Object.assign(globalThis, { console: createConsole(),
    structuredClone: (/** @type {unknown} */ value) => parse(toJson(value, "the value")) });
  if (isFirstEdition) return;
  usePortableMathematics();
  // QuickJS converts this limit to a number for each error that it makes, which lets the host see a caught overflow.
  Reflect.set(Error, "stackTraceLimit", { __proto__: null, valueOf: host.onError });
  Object.defineProperty(Error, "stackTraceLimit", { value: 10, writable: true });
  // Within this hook, the host would be told of no error.
  Object.defineProperty(Error, "prepareStackTrace", { value: undefined, writable: true });
}
