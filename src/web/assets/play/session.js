// A player's side of a game: the newest version, and the queue of what they have asked for.

import { call, isRefusal, write } from "../lib/api.js";
import { kind } from "../table/kind.js";
import { keepSteps } from "./waiting-steps.js";

/** @typedef {import("../lib/types.js").Game} Game */
/** @typedef {import("./waiting-steps.js").Step} Step */
/** @typedef {import("../turnkeep/writes.js").WriteRoute} WriteRoute */

/**
 * @typedef {object} Listener
 * @property {(game: Game, events: any[], timedOut: boolean) => Promise<void>} onGame Resolves when the animation is over.
 * @property {(isUp: boolean, waiting: number) => void} onConnection With the number of steps that wait.
 * @property {(dropped: number) => void} onMovedOn The game changed elsewhere, so what was asked for is not done.
 * @property {(error: unknown, dropped: number) => void} onError With the number of later steps that are not played.
 */

/** A fault in the server that comes this often in a row would hold up the queue for ever. */
const MOST_SERVER_FAULTS = 5;

/**
 * Whether all that has happened in a game for one is a hint.
 * @param {Game} before
 * @param {Game} game
 */
function isSamePosition(before, game) {
  return kind.isSolo && game.status === "active" && game.move_count === before.move_count && game.undo_count === before.undo_count;
}

export class Session {
  /** @type {{task: () => unknown, steps: Step[], resolve: (result?: unknown) => void}[]} The first is running. */
  #queue = [];
  #listener;
  /** The version that the queue is meant for. In a game for one, a change that the queue did not make leaves it behind. */
  #base;
  /** @type {AbortController | null} */
  #search = null;
  #isWriteStalled = false;
  #isStreamDown = false;
  animation = Promise.resolve();
  /** How a write reaches the server. */
  transmit = write;

  /**
   * @param {Game} game
   * @param {Listener} listener
   */
  constructor(game, listener) {
    this.game = this.#base = game;
    this.#listener = listener;
  }

  get isBusy() {
    return this.#queue.length > 0;
  }

  /** Whether the player has asked for more since the task that is running. */
  get isOvertaken() {
    return this.#queue.length > 1;
  }

  get #waiting() {
    return this.#queue.flatMap(({ steps }) => steps);
  }

  /** How many steps wait behind what is under way. */
  get #later() {
    return this.#waiting.length - (this.#queue[0]?.steps.length ? 1 : 0);
  }

  /**
   * Runs a task after those before it. None waits for an animation, so the next answer cuts that short.
   * @param {() => unknown} task
   * @param {Step[]} [steps] What it has yet to play. A task that writes more than once keeps them up to date.
   * @returns {Promise<unknown>} Its result, or undefined if it failed or was dropped.
   */
  enqueue(task, steps = []) {
    return new Promise((resolve) => {
      if (this.#queue.push({ task, steps, resolve }) === 1) this.#runQueue();
      else this.#noteWaiting();
    });
  }

  async #runQueue() {
    this.#base = this.game;
    while (this.isBusy) {
      const [{ task, resolve }] = this.#queue;
      let result;
      try {
        if (this.game.status !== "finished") result = await task();
      } catch (error) {
        this.#fail(error);
      }
      this.#queue.shift();
      this.#noteWaiting();
      resolve(result);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    const dropped = this.#waiting.length;
    const later = this.dropWaiting();
    if (!isRefusal(error, "version_conflict")) return this.#listener.onError(error, later);
    this.accept(error.document.game);
    this.#listener.onMovedOn(dropped);
  }

  /**
   * Forgets what was meant for a position that will not come about: all but the step under way.
   * @returns {number} How many steps that is, for the player to be told.
   */
  dropWaiting() {
    const dropped = this.#later;
    this.#queue[0]?.steps.splice(1);
    for (const { resolve } of this.#queue.splice(1)) resolve();
    return dropped;
  }

  #noteWaiting() {
    keepSteps(this.#base, this.#waiting);
    this.#reportConnection();
  }

  #reportConnection() {
    this.#listener.onConnection(!this.#isWriteStalled && !this.#isStreamDown, this.#waiting.length);
  }

  /** @param {boolean} isUp */
  noteStream(isUp) {
    this.#isStreamDown = !isUp;
    this.#reportConnection();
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

  /** @param {Game} game It is shown and played on, even if it is older than what was. */
  replace(game) {
    this.game = this.#base = game;
    this.animation = this.#listener.onGame(game, [], false);
  }

  /**
   * Sends a write until it is answered. It is for a task to call.
   * @param {WriteRoute} route
   * @param {object} [fields]
   * @param {AbortSignal} [signal]
   * @returns {Promise<Game>}
   */
  async write(route, fields = {}, signal) {
    if (!kind.isSolo) this.#base = this.game;
    this.#noteWaiting();
    const answer = await this.#send(route, fields, signal);
    const overtaken = answer.version > this.#base.version + 1 ? this.#later : 0;
    this.#base = answer;
    this.accept(answer);
    if (overtaken > 0) {
      this.dropWaiting();
      this.#listener.onMovedOn(overtaken);
    }
    return answer;
  }

  /**
   * @param {WriteRoute} route
   * @param {object} fields
   * @param {AbortSignal} [signal]
   * @returns {Promise<Game>}
   */
  async #send(route, fields, signal) {
    let faults = 0;
    /** @param {import("../turnkeep/index.js").TurnkeepError} error */
    const onRetry = (error) => {
      if (error.code === "internal" && ++faults === MOST_SERVER_FAULTS) throw error;
      this.#isWriteStalled = true;
      this.#reportConnection();
    };
    try {
      const answer = await this.transmit(this.#base, route, fields, { retries: Infinity, onRetry, signal });
      this.#isStreamDown = false;
      return answer;
    } catch (error) {
      // A hint that was called off can still have been recorded.
      if (!isRefusal(error, "version_conflict") || !isSamePosition(this.#base, error.document.game)) throw error;
      this.#base = error.document.game;
      this.accept(this.#base);
      this.#noteWaiting();
      return await this.#send(route, fields, signal);
    } finally {
      this.#isWriteStalled = false;
    }
  }

  /**
   * A write that makes the server think, and that gives way to whatever the player does next.
   * @param {"hint" | "autoplay"} route
   * @param {object} [fields]
   * @returns {Promise<Game | null>} Null if it gave way.
   */
  async search(route, fields) {
    if (this.isOvertaken) return null;
    const { signal } = (this.#search = new AbortController());
    try {
      return await this.write(route, fields, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      if (route === "autoplay") await this.#catchUp();
      return null;
    } finally {
      this.#search = null;
    }
  }

  callOffSearch() {
    this.#search?.abort();
  }

  /** Takes in a move that autoplay made as it was called off. */
  async #catchUp() {
    // Without an answer, the next write finds out.
    this.#base = await call("GET", `/v1/games/${this.game.id}`, undefined, { retries: 0 }).catch(() => this.#base);
    this.accept(this.#base);
  }
}
