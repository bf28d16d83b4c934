// The server's refusals, and words for the visitor about them.

import { TurnkeepError } from "../turnkeep/index.js";
import { isSignedOut } from "./api.js";
import { explainSignups } from "./signups.js";
import { capitalized, localTime } from "./words.js";
/** @import { Problem } from "../turnkeep/index.js" */

/** @type {(error: unknown) => Problem | undefined} The server's problem document, if the error is its refusal. */
export const problemOf = (error) => (error instanceof TurnkeepError ? error.problem : undefined);

/** @type {(error: unknown, code: Problem["code"]) => error is TurnkeepError} */
export const isRefusal = (error, code) => error instanceof TurnkeepError && error.code === code;

/** @type {Partial<Record<Problem["code"], string>>} Words for the codes that have one cause. For any other, `detail` is shown. */
const SENTENCES = {
  bad_request: "The server cannot read that. Check it, and try again.",
  unauthorized: "You are not signed in on this device.",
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
  no_deals_left: "You have played all your games of this contest.",
  sealed: "This game is sealed until its contest closes.",
  rate_limited: "That was too much at once. Wait a little, and try again.",
  script_failed: "The game's rules failed, so nothing has changed.",
  damaged: "What the server has stored of this is damaged. Tell whoever runs the site.",
  internal: "Something went wrong on the server. Try again.",
  unavailable: "The server is busy. Try again in a moment.",
};

const SIGNED_OUT = "This device has been signed out. Sign in again under “You”, or reload the page to go on as someone new.";

/** @type {(refusal: {detail: string, until?: string | null}) => string} Words for a refusal that its code alone does not explain. */
export function explainCause({ detail, until }) {
  return until ? `Because of a contest, the server gives no help here until ${localTime(until)}.` : `${capitalized(detail)}.`;
}

/** @type {(error: unknown) => string} Words for the visitor about any error of a request. */
export function explain(error) {
  const problem = problemOf(error);
  if (!problem) return "The server cannot be reached. Check your connection, and try again.";
  const { code, limit } = problem;
  if (code === "unauthorized" && isSignedOut()) return SIGNED_OUT;
  // The cause of a syntax error is in a parser's words.
  if (problem.reason === "bad_json") return "The server cannot read that file. Check it, and try again.";
  if (code === "signups_closed") return explainSignups();
  if (code === "too_large" && limit) {
    return `That is too large. The server takes up to ${limit >> 20 ? `${limit >> 20} MiB` : `${limit >> 10} KiB`}.`;
  }
  return SENTENCES[code] ?? explainCause(problem);
}
