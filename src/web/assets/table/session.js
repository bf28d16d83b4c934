// A player's side of a game: the newest version, and the queue of what they have asked for.

import { call, Problem } from "../lib/api.js";
import { pause } from "../lib/dom.js";

/** @typedef {import("../lib/types.js").Game} Game */

/**
 * @typedef {object} Listener
 * @property {(game: Game, events: any[], timedOut: boolean) => Promise<void>} onGame Resolves when the animation is over.
 * @property {(isUp: boolean) => void} onConnection
 * @property {(error: unknown) => void} onError
 */

const PASSING_STATUSES = [408, 429, 503];
const ANSWER_WAIT_MS = 10_000;
const SEARCH_WAIT_MS = 45_000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 4000;

export class Session {
  /** @type {{task: () => unknown, resolve: (result?: unknown) => void}[]} The first is running. */
  #queue = [];
  #listener;
  animation = Promise.resolve();

  /**
   * @param {Game} game
   * @param {Listener} listener
   */
  constructor(game, listener) {
    this.game = game;
    this.#listener = listener;
  }

  get isBusy() {
    return this.#queue.length > 0;
  }

  /**
   * Runs a task after those before it. None waits for an animation, so the next answer cuts that short.
   * @param {() => unknown} task
   * @returns {Promise<unknown>} Its result, or undefined if it failed or was dropped.
   */
  enqueue(task) {
    return new Promise((resolve) => {
      if (this.#queue.push({ task, resolve }) === 1) this.#runQueue();
    });
  }

  async #runQueue() {
    while (this.isBusy) {
      const [{ task, resolve }] = this.#queue;
      let result;
      try {
        if (this.game.status !== "finished") result = await task();
      } catch (error) {
        this.dropWaiting();
        this.#listener.onError(error);
      }
      this.#queue.shift();
      resolve(result);
    }
  }

  /** Forgets tasks that were meant for a position that will not come about. */
  dropWaiting() {
    for (const { resolve } of this.#queue.splice(1)) resolve();
  }

  /**
   * @param {Game} game Ignored unless it is news, since an answer and the stream may both bring it.
   * @param {boolean} [timedOut] Whether the turn clock made its last move.
   */
  accept(game, timedOut = false) {
    if (game.version <= this.game.version) return;
    const events = game.version === this.game.version + 1 ? (game.events ?? []) : [];
    this.game = game;
    this.animation = this.#listener.onGame(game, events, timedOut);
  }

  /**
   * Sends a write until it is answered. Each attempt names the same version, so at most one is applied.
   * @param {string} route
   * @param {object} [fields]
   * @returns {Promise<Game>}
   */
  async write(route, fields = {}) {
    const { id, version } = this.game;
    const wait = ["hint", "autoplay"].includes(route) ? SEARCH_WAIT_MS : ANSWER_WAIT_MS;
    for (let attempt = 0; ; attempt++) {
      let answer;
      try {
        const signal = AbortSignal.timeout(wait);
        answer = await call("POST", `/v1/games/${id}/${route}`, { ...fields, version }, { signal });
      } catch (error) {
        if (!(error instanceof Problem) || PASSING_STATUSES.includes(error.status)) {
          this.#listener.onConnection(false);
          await pause(Math.min(FIRST_RETRY_MS * 2 ** attempt, LONGEST_RETRY_MS));
          continue;
        }
        answer = error.document.game;
        // One version on after a lost answer is this very write, which did arrive.
        if (attempt === 0 || answer?.version !== version + 1) {
          this.#listener.onConnection(true);
          if (answer) this.accept(answer);
          throw error;
        }
      }
      this.#listener.onConnection(true);
      this.accept(answer);
      return answer;
    }
  }
}
