// The time controls that forms offer, and their names.

import { duration } from "./words.js";

/** @typedef {{turn_seconds?: number, bank_seconds?: number, increment_seconds?: number}} TimeControl */

/** @type {TimeControl[]} The choices are few, since only those who make the same one are matched. */
const CHOICES = [
  { turn_seconds: 20 },
  { turn_seconds: 60 },
  { turn_seconds: 300 },
  { turn_seconds: 86_400 },
  { bank_seconds: 300 },
  { bank_seconds: 900, increment_seconds: 10 },
];

/**
 * The time controls that a kind allows.
 * @param {{minimum?: number, maximum?: number}} turnSeconds The schema of its option `turn_seconds`.
 * @param {boolean} hasBanks
 */
export function allowedClocks({ minimum = 1, maximum = Infinity }, hasBanks) {
  return CHOICES.filter(({ turn_seconds: turn }) => (turn ? minimum <= turn && turn <= maximum : hasBanks));
}

/** @type {(clock: TimeControl) => string} Names a time control, as in "5 minutes each" or "1 day a move". */
export function clockName({ turn_seconds: turn = 0, bank_seconds: bank, increment_seconds: added }) {
  if (!bank) return `${duration(turn)} a move`;
  return `${duration(bank)} each${added ? `, +${added} s a move` : ""}${turn ? `, and at most ${duration(turn)} for one move` : ""}`;
}
