// The server's refusals, and words for the visitor about them.

import { explainSignups } from "./signups.js";
import { localTime } from "./words.js";

export class Problem extends Error {
  /** @param {{status: number, code: string, detail: string, [field: string]: any}} document */
  constructor(document) {
    super(document.detail);
    this.document = document;
    this.status = document.status;
    this.code = document.code;
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 * @returns {error is Problem}
 */
export function isRefusal(error, code) {
  return error instanceof Problem && error.code === code;
}

const NO_ANSWER = "The server cannot be reached. Check your connection, and try again.";
const NOT_UNDERSTOOD = "The server cannot read that. Check it, and try again.";

/**
 * Any other code has many causes, and only its `detail` says which.
 * @type {Record<string, string>}
 */
const SENTENCES = {
  bad_request: NOT_UNDERSTOOD,
  not_found: "That is not here. It may have been deleted, or the link may be mistyped.",
  timeout: "The connection is too slow. Try again.",
  version_conflict: "The game had moved on, so nothing was done.",
  game_finished: "This game is over.",
  game_not_finished: "This game is not over yet.",
  game_started: "The game has just begun.",
  game_waiting: "The game has not begun yet.",
  not_your_turn: "It is not your turn.",
  nothing_to_undo: "There is no move to take back.",
  nothing_to_redo: "There is no move to play again.",
  undo_not_allowed: "Moves cannot be taken back in this game.",
  log_full: "This game has reached its greatest length. You can only resign it.",
  room_full: "This table is full.",
  room_mismatch: "Another game is being played in that room.",
  contest_not_open: "This contest is not open.",
  no_deals_left: "You have played every deal of this contest.",
  sealed: "This game is sealed until its contest closes.",
  rate_limited: "That was too much at once. Wait a little, and try again.",
  script_failed: "The game's rules failed, so nothing has changed.",
  damaged: "What the server has stored of this is damaged. Tell whoever runs the site.",
  internal: "Something went wrong on the server. Try again.",
  unavailable: "The server is busy. Try again in a moment.",
};

/** A route, a header, a quoted field or a JSON parser's position. */
const FOR_PROGRAMS = /\/v1\/|\/docs\b|\bAuthorization\b|`|at line \d+ column \d+/;

const asSentence = (/** @type {string} */ text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** @param {{detail: string, until?: string | null}} refusal */
export function explainHelpRefusal({ detail, until }) {
  return until ? `Because of a contest, the server gives no help here until ${localTime(until)}.` : asSentence(detail);
}

/**
 * Words for the visitor about any error of a request.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof Problem)) return NO_ANSWER;
  const { code, message } = error;
  if (Object.hasOwn(SENTENCES, code)) return SENTENCES[code];
  if (code === "no_hint") return explainHelpRefusal(error.document);
  if (code === "signups_closed") return explainSignups();
  if (code === "too_large") return `That is too large. The server takes up to ${message.match(/\d+ \w+B/)?.[0] ?? "a smaller size"}.`;
  const plain = message.split("; ").filter((clause) => !FOR_PROGRAMS.test(clause)).join("; ");
  if (plain) return asSentence(plain);
  return code === "unauthorized" ? "You are not signed in on this device." : NOT_UNDERSTOOD;
}
