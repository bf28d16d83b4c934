// When a failed attempt is made again, and how long to wait before it.

import { TurnkeepError } from "./error.js";

const LONGEST_DELAY_MS = 4000;
/** The longest `Retry-After` to wait out. A daily limit asks for hours, which the caller should hear of at once. */
export const LONGEST_WAIT_MS = 60_000;

/**
 * @typedef {object} RetryOptions
 * @property {number} [retries] How often to try again. 5 by default; `Infinity` goes on until there is an answer.
 * @property {number} [firstDelayMs] The longest wait before the first retry, 250 by default. It doubles with each, up to 4,000.
 * @property {number} [longestWaitMs] The longest `Retry-After` to wait out, 60,000 by default. A longer one is thrown.
 * @property {(error: TurnkeepError) => void} [onRetry] Called with the failure before each wait for a retry.
 * @property {AbortSignal} [signal] Ends the call, which then throws the signal's reason.
 */

/**
 * @param {number} ms
 * @param {AbortSignal} [signal] A signal that ends the wait early.
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}

/** Counts the failures of one call, and waits longer after each. */
export class Backoff {
  #failures = 0;
  #options;

  /** @param {RetryOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** Says that the call has made progress, so that earlier failures do not count. */
  reset() {
    this.#failures = 0;
  }

  /**
   * Waits for the next attempt, or throws the error if there is to be none.
   * @param {unknown} error
   */
  async wait(error) {
    const { retries = 5, firstDelayMs = 250, longestWaitMs = LONGEST_WAIT_MS, onRetry, signal } = this.#options;
    signal?.throwIfAborted();
    if (!(error instanceof TurnkeepError) || !error.isTemporary || this.#failures >= retries) throw error;
    const askedMs = (error.retryAfter ?? 0) * 1000;
    if (askedMs > longestWaitMs) throw error;
    onRetry?.(error);
    // The random part keeps the clients of a restarted server from returning all at once.
    const delayMs = Math.min(firstDelayMs * 2 ** this.#failures++, LONGEST_DELAY_MS) * (0.5 + Math.random() / 2);
    await sleep(Math.max(askedMs, delayMs), signal);
    signal?.throwIfAborted();
  }
}
