// A game with an open seed runs its rules in the page, so that a move shows at once, even without a network.

import * as plain from "../games/plain/board.js";
import { sitePath } from "../lib/address.js";
import { client, Problem, write } from "../lib/api.js";
import { TurnkeepError } from "../turnkeep/index.js";
import { app, kind } from "../table/kind.js";
import { script } from "../stage/script.js";
import { Session } from "./session.js";

/** @typedef {import("../lib/types.js").Game} Game */
/** @typedef {import("./session.js").Listener} Listener */

/** The plain board asks the server to draw each version, so it cannot show a move that has not been sent. */
const drawsItself = () => script.createBoard !== plain.createBoard;

/** @param {unknown} error */
const asProblem = (error) => (error instanceof TurnkeepError && error.problem ? new Problem(error.problem) : null);

class LocalSession extends Session {
  /** @type {import("../turnkeep/index.js").LocalGame | null} */
  #local = null;
  #listener;
  #isStalled = false;

  /**
   * @param {Game} game
   * @param {Listener} listener
   */
  constructor(game, listener) {
    super(game, {
      ...listener,
      onConnection: (isUp, waiting) => listener.onConnection(isUp && !this.#isStalled, waiting + (this.#local?.unsent.length ?? 0)),
    });
    this.#listener = listener;
    this.enqueue(() => this.#open(game));
  }

  /** @param {Game} game */
  async #open(game) {
    /** @type {unknown[]} */
    const earlyErrors = [];
    try {
      const { default: rules } = await import(sitePath(`/v1/kinds/${game.kind}/rules/${game.rules}`));
      if (!rules.openSeed) return;
      this.#local = await client.playLocally(rules, /** @type {any} */ (game), {
        onError: (error) => (this.#local ? this.#report(error) : earlyErrors.push(error)),
        onConnection: (isUp) => {
          this.#isStalled = !isUp;
          this.noteStream(isUp);
        },
      });
    } catch (error) {
      return console.warn("The rules cannot run in this page, so each move goes to the server:", error);
    }
    if (this.#local.game.status === "finished") await this.#local.flush().catch((error) => earlyErrors.push(error));
    if (this.#local.game.version > this.game.version) this.replace(this.#localGame);
    earlyErrors.forEach((error) => this.#report(error));
  }

  /** @returns {Game} */
  get #localGame() {
    return /** @type {any} */ (this.#local?.game);
  }

  /** @param {unknown} error The server has not taken moves that were shown. */
  #report(error) {
    const problem = asProblem(error);
    const later = this.dropWaiting();
    this.replace(this.#localGame);
    if (problem?.code === "version_conflict") this.#listener.onMovedOn(problem.document.dropped.length + later);
    else if (problem) this.#listener.onError(problem, later + (problem.document.dropped?.length ?? 0));
  }

  /** @type {typeof write} */
  transmit = async (base, route, fields, options) => {
    const local = this.#local;
    if (local?.agrees) {
      try {
        await local.accept(/** @type {any} */ (base));
        const isPlayed = route === "moves" && drawsItself() && playIn(local, Reflect.get(fields ?? {}, "move"));
        // The result shows ranks, which only the server has.
        if (!isPlayed || local.game.status === "finished") await local.flush();
        if (isPlayed) return this.#localGame;
      } catch (error) {
        if (local.game.version !== this.game.version || !local.agrees) this.replace(this.#localGame);
        if (local.agrees) throw asProblem(error) ?? error;
        return this.#localGame;
      }
    }
    return write(base, route, fields, options);
  };
}

/**
 * Whether the move was played. One that the rules refuse or fail at is left to the server, which says why.
 * @param {import("../turnkeep/index.js").LocalGame} local
 * @param {string} move
 */
function playIn(local, move) {
  try {
    local.move(move);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Game} game
 * @param {Listener} listener
 */
export function createSession(game, listener) {
  const isScript = app.dataset.script?.startsWith("/v1/kinds/");
  return isScript && kind.isSolo && game.seed && drawsItself() ? new LocalSession(game, listener) : new Session(game, listener);
}
