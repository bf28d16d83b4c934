// A table's time control: the choices that its form offers, and their words.

import { allowedClocks, clockName } from "../lib/clocks.js";
import { html } from "../lib/dom.js";
import { isPairing, kind, seatCount } from "./kind.js";
/** @import { TimeControl } from "../lib/clocks.js" */
/** @import { Game } from "../turnkeep/index.js" */

/** The options of a game that its time control stands for. Earlier scripts may have their own of the last two names. */
export const TIME_OPTIONS = kind.isTimed ? ["turn_seconds", "bank_seconds", "increment_seconds"] : ["turn_seconds"];

/** @type {(options: TimeControl) => number} Each seat's seconds for the whole game, or 0. */
const bankOf = ({ bank_seconds = 0 }) => (kind.isTimed ? bank_seconds : 0);

/** @type {(options: TimeControl) => number} The seconds for one move, or 0. Beside a bank, the longest turn stands for no limit. */
export function turnLimit(options) {
  return bankOf(options) > 0 && options.turn_seconds === kind.turnSeconds?.maximum ? 0 : (options.turn_seconds ?? 0);
}

/** @type {(options: TimeControl) => number} The most seconds that a table's first turn can last. */
export const shortestClock = (options) => Math.min(turnLimit(options) || Infinity, bankOf(options) || Infinity);

/** @type {(options: TimeControl) => string} Names a time control, as in "5 minutes each" or "1 day a move". */
export function timeControlName(options) {
  return clockName({ ...options, turn_seconds: turnLimit(options), bank_seconds: bankOf(options) });
}

/** @type {(options: TimeControl, seats: number) => string} Says what happens when a player's time runs out. */
export function whenTimeRunsOut(options, seats) {
  const forfeits = kind.playsOn && seats > 2 ? "is out, and the others play on" : "loses";
  if (kind.forfeitsIfLate || !turnLimit(options)) return `Whoever runs out of time ${forfeits}.`;
  const moved = "The server moves for a player who is late.";
  if (!kind.isTimed) return moved;
  return `${moved} Whoever is late three times in a row${bankOf(options) ? ", or uses up their time," : ""} ${forfeits}.`;
}

/** @type {(game: Game) => string} Describes a table's time control in full, if it has one. */
export function describeTimeControl(game) {
  if (!kind.turnSeconds) return "";
  const ifLate = isPairing(game) ? "Whoever runs out of time loses." : whenTimeRunsOut(game.options, seatCount(game));
  return `Clock: ${timeControlName(game.options)}. ${ifLate}`;
}

/**
 * Creates the field that offers the time controls which the kind allows. Null if it has no clock.
 * @param {Record<string, any>} [current] The options to begin with, if not the default.
 */
export function createTimeControlField(current) {
  if (!kind.turnSeconds) return null;
  const usual = kind.turnSeconds.default;
  const first = current ? Object.fromEntries(TIME_OPTIONS.map((name) => [name, current[name]])) : { turn_seconds: Number(usual ?? 60) };
  const allowed = allowedClocks(kind.turnSeconds, kind.isTimed);
  const byName = new Map([...allowed, first].map((choice) => [timeControlName(choice), choice]));
  const names = [...byName.keys()];
  const control = html("select", {}, ...names.map((name) => html("option", { selected: name === timeControlName(first) }, name)));
  return { label: html("label", { class: "field" }, "Clock", control), read: () => byName.get(control.value) };
}
