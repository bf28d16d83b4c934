// The one error that the library throws.

/** @import { Code, Game, Problem, Step } from "./types.js" */

/** The statuses by which the server says that it did nothing, and may do it later. */
const TRY_LATER = [408, 429];
/** @type {Code[]} The error codes of faults that a retry cannot cure. */
const LASTING_FAULTS = ["damaged", "script_failed", "rules_differ"];

export class TurnkeepError extends Error {
  name = "TurnkeepError";
  /** @type {number | undefined} The seconds in the answer's `Retry-After`. */
  retryAfter;
  /** @type {string | undefined} The game at which an export broke off. */
  gameId;

  /**
   * @param {string} message
   * @param {{code: Code, status?: number, problem?: Problem, cause?: unknown}} details
   */
  constructor(message, { code, status, problem, cause }) {
    super(message, cause === undefined ? {} : { cause });
    /** The problem's code, or `no_answer`, `gateway` if something else answered in the server's place, or `rules_differ`. */
    this.code = code;
    /** The HTTP status, if there was an answer. */
    this.status = status;
    /** The server's problem document, if it was the server that answered. */
    this.problem = problem;
    /** The problem's advice for a program, such as the route that lists what is allowed. */
    this.hint = problem?.hint ?? undefined;
    const isRefusal = LASTING_FAULTS.includes(code) || (status !== undefined && status >= 400 && status < 500);
    /** Whether the same request may succeed later. */
    this.isTemporary = !isRefusal || TRY_LATER.includes(status ?? 0);
    /** Whether this attempt, or an earlier one of the same call, may have taken effect. */
    this.mayHaveApplied = !isRefusal;
  }
}

/** @type {(error: unknown, ...codes: Code[]) => boolean} */
export const isRefusal = (error, ...codes) => error instanceof TurnkeepError && codes.includes(error.code);

/** @param {Problem} problem */
export function problemError(problem) {
  return new TurnkeepError(problem.detail, { code: problem.code, status: problem.status, problem });
}

/** @type {(status: number, code: Problem["code"], detail: string, fields?: object) => TurnkeepError} Makes a refusal as the server would. */
export const refusal = (status, code, detail, fields) => problemError({ status, code, title: "Refused", detail, ...fields });

/** @type {(game: Game, dropped: Step[]) => TurnkeepError} The conflict by which a session reports the steps that it has dropped. */
export function movedOnError(game, dropped) {
  const names = dropped.map((step) => (typeof step === "string" ? step : step.type)).join(" ");
  return refusal(409, "version_conflict", `the game has moved on elsewhere, so these moves were not played: ${names}`, { game, dropped });
}

/** @param {Response} response */
export function gatewayError({ status, url }) {
  const message = `the answer from ${url} (HTTP ${status}) is not turnkeep's; check the URL, and any gateway in between`;
  return new TurnkeepError(message, { code: "gateway", status });
}

/**
 * @param {string} url
 * @param {unknown} cause
 */
export function noAnswerError(url, cause) {
  const reason = cause instanceof Error ? (cause.cause instanceof Error && cause.cause.message) || cause.message : cause;
  return new TurnkeepError(`no answer from ${url}: ${reason}`, { code: "no_answer", cause });
}

/** @param {Response} response An answer whose status is not 2xx. */
export async function responseError(response) {
  const body = await response.json().catch(() => null);
  const isProblem = body?.status === response.status && typeof body.code === "string" && typeof body.detail === "string";
  const error = isProblem ? problemError(body) : gatewayError(response);
  error.retryAfter = Number(response.headers.get("Retry-After")) || undefined;
  return error;
}
