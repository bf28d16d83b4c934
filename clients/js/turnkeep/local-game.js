// A game that is played here and sent to the server afterwards. The server's word is final.

import { problemError, TurnkeepError } from "./error.js";
import { LocalRules } from "./local-rules.js";
import { LONGEST_WAIT_MS } from "./retry.js";
import { isOwnMove, readHistory } from "./writes.js";

/** @import { Client } from "./client.js" */
/** @import { Position, Rules } from "./local-rules.js" */
/** @import { Game, Schemas } from "./types.js" */

/**
 * @typedef {object} LocalOptions
 * @property {number} [delayMs] How long a move waits for others to go with it. 250 by default.
 * @property {Pick<Storage, "getItem" | "setItem" | "removeItem"> | null} [storage] Keeps unsent moves. `localStorage` by default.
 * @property {(isUp: boolean) => void} [onConnection] Told when sending fails, and when it works. It is retried without end,
 *   unless the server asks for a wait of over a minute.
 * @property {(error: unknown) => void} [onError] Told when the server refuses moves. `game` is then the one to show.
 */

/** The longest moves still fit into one body. */
const MAX_BATCH = 500;
/** After any other refusal, such as a 401, the moves are kept for another try. */
const FINAL_REFUSALS = ["illegal_move", "invalid", "game_finished", "log_full", "script_failed"];

/** @type {(value: unknown) => string} JSON that is the same whatever the order of the keys. */
const canonical = (value) => JSON.stringify(value, (_, part) =>
  part?.constructor === Object ? Object.fromEntries(Object.keys(part).sort().map((key) => [key, part[key]])) : part);

/** @param {Schemas["Export"]["log"]} log */
function movesInEffect(log) {
  /** @type {string[]} */
  const moves = [];
  let count = 0;
  for (const entry of log) {
    if (entry.type === "move") moves[count++] = entry.move ?? "";
    if (entry.type === "undo") count -= entry.count ?? 0;
    if (entry.type === "redo") count += entry.count ?? 0;
  }
  return moves.slice(0, count);
}

export class LocalGame {
  #client;
  #rules;
  #options;
  #stop = new AbortController();
  /** @type {Position} The newest that the server has confirmed. */
  #confirmed;
  /** @type {(Position & {move: string})[]} */
  #unsent = [];
  /** @type {Promise<unknown>} Requests take turns, so that each knows the version. */
  #lastRequest = Promise.resolve();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #batchSize = MAX_BATCH;
  /** False once the rules have given another state here than on the server. From then on, `move` throws. */
  agrees = true;

  /**
   * @param {Client} client
   * @param {Rules} rules
   * @param {Game} game
   * @param {LocalOptions} options
   */
  constructor(client, rules, game, options) {
    this.#client = client;
    this.#rules = new LocalRules(rules, game);
    this.#options = options;
    this.#confirmed = { game, state: "" };
  }

  /** @type {(client: Client, rules: Rules, game: Game, options: LocalOptions) => Promise<LocalGame>} */
  static async open(client, rules, game, options) {
    const local = new LocalGame(client, rules, game, options);
    const { version = game.version, moves = [] } = local.#useStorage((storage, key) => JSON.parse(storage.getItem(key) ?? "")) ?? {};
    // A game from a cache can be older than the one that the stored moves follow.
    await local.#catchUp(version > game.version ? await client.game(game.id) : game, version, () => moves).catch((error) => {
      if (error.code !== "version_conflict") throw error;
      options.onError?.(error);
    });
    local.#sendSoon();
    return local;
  }

  /** The game with every move so far, sent or not. */
  get game() {
    return this.#position.game;
  }

  /** The moves that the server has not confirmed. */
  get unsent() {
    return this.#unsent.map(({ move }) => move);
  }

  /**
   * Plays a move at once, or throws the refusal that the server would give.
   * @param {string} move
   */
  move(move) {
    if (!this.agrees) throw rulesDiffer();
    this.#push(move.trim());
    this.#save();
    this.#sendSoon();
    return this.game;
  }

  /** Sends the unsent moves now, and gives the game once the server has them all. */
  flush() {
    return this.#inTurn(() => this.#sendAll());
  }

  /**
   * Goes on from a game that came from the server some other way, such as the answer to an undo. An older one is ignored.
   * @param {Game} game
   */
  async accept(game) {
    if (game.version <= this.game.version) return this.game;
    return this.#inTurn(async () => {
      if (game.version > this.game.version) await this.#catchUp(game, this.#confirmed.game.version);
      return this.game;
    });
  }

  /** Stops sending. Unsent moves stay in the storage. */
  close() {
    clearTimeout(this.#timer);
    this.#stop.abort();
  }

  get #position() {
    return this.#unsent.at(-1) ?? this.#confirmed;
  }

  get #persistently() {
    return { retries: Infinity, longestWaitMs: LONGEST_WAIT_MS, signal: this.#stop.signal, onRetry: () => this.#options.onConnection?.(false) };
  }

  /** @param {string} move */
  #push(move) {
    this.#unsent.push({ move, ...this.#rules.play(this.#position, move) });
  }

  /** @param {(storage: NonNullable<LocalOptions["storage"]>, key: string) => any} use */
  #useStorage(use) {
    try {
      const { storage = globalThis.localStorage } = this.#options;
      return storage && use(storage, `turnkeep.unsent.${this.game.id}`);
    } catch {
      // Where storage is full or forbidden, unsent moves last as long as the page.
      return null;
    }
  }

  #save() {
    const saved = { version: this.#confirmed.game.version, moves: this.unsent };
    this.#useStorage((storage, key) => (saved.moves.length > 0 ? storage.setItem(key, JSON.stringify(saved)) : storage.removeItem(key)));
  }

  #sendSoon() {
    if (this.#timer !== undefined || this.#unsent.length === 0) return;
    this.#timer = setTimeout(
      () => this.flush().catch((error) => this.#stop.signal.aborted || this.#options.onError?.(error)),
      this.#options.delayMs ?? 250,
    );
  }

  /** @param {() => Promise<Game>} request */
  #inTurn(request) {
    const result = this.#lastRequest.then(request).finally(() => this.#options.onConnection?.(true));
    this.#lastRequest = result.catch(() => {});
    return result;
  }

  async #sendAll() {
    try {
      while (this.#unsent.length > 0) await this.#sendBatch();
      return this.game;
    } finally {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
  }

  async #sendBatch() {
    const before = this.#confirmed.game;
    const moves = this.unsent.slice(0, this.#batchSize);
    let game;
    try {
      game = await this.#client.moves(before, moves, this.#persistently);
    } catch (error) {
      if (!(error instanceof TurnkeepError)) throw error;
      if (error.problem?.game) return this.#catchUp(error.problem.game, before.version);
      // A script's fault takes the whole batch back, so the moves before it have to go singly.
      if (error.code === "script_failed" && moves.length > 1) return void (this.#batchSize = 1);
      if (FINAL_REFUSALS.includes(error.code)) {
        await this.#catchUp(await this.#client.game(before.id, {}, this.#persistently), before.version, () => []);
        this.#batchSize = MAX_BATCH;
      }
      throw error;
    }
    if (game.version !== before.version + (game.applied ?? 0)) return this.#catchUp(game, before.version);
    // A move that was rejected goes first in the next batch, which then fails with its error.
    const { state } = this.#unsent.splice(0, game.applied ?? 0).at(-1) ?? this.#confirmed;
    this.#confirm(game, state);
    this.#save();
  }

  /**
   * @param {Game} game
   * @param {string} state What the rules gave here for the same moves.
   */
  #confirm(game, state) {
    this.#confirmed = { game, state };
    if (!this.agrees || canonical(this.#rules.view(state)) === canonical(game.state)) return;
    this.agrees = false;
    this.#unsent = [];
    this.#save();
    throw rulesDiffer();
  }

  /**
   * Takes the server's game, and plays on it those unsent moves that it lacks. If the game has gone another way, they
   * are dropped, and it throws.
   * @param {Game} game
   * @param {number} version The one that the unsent moves follow.
   * @param {() => string[]} [unsent] A function, since more can be made while this waits.
   */
  async #catchUp(game, version, unsent = () => this.unsent) {
    const added = game.version - version;
    const range = { after: version, count: Math.min(added, unsent().length) };
    const entries = await readHistory(this.#client, game.id, range, this.#persistently);
    const state = await this.#stateOf(game);
    const moves = unsent();
    const other = entries.findIndex((entry, index) => !isOwnMove(game, entry, moves[index]));
    const arrived = other < 0 ? entries.length : other;
    this.#unsent = [];
    this.#confirm(game, state);
    if (arrived === added) for (const move of moves.slice(arrived)) this.#push(move);
    this.#save();
    if (arrived === added || arrived === moves.length) return;
    const dropped = moves.slice(arrived);
    const detail = `the game has moved on elsewhere, so these moves were not played: ${dropped.join(" ")}`;
    throw problemError({ status: 409, code: "version_conflict", title: "Conflict", detail, game, dropped });
  }

  /** @param {Game} game */
  async #stateOf(game) {
    if (game.move_count === 0) return this.#rules.replay([]);
    if (this.#rules.showsWholeState || !this.agrees) return JSON.stringify(game.state);
    const { log } = await this.#client.exportGame(game.id, this.#persistently);
    return this.#rules.replay(movesInEffect(log.slice(0, game.version)));
  }
}

function rulesDiffer() {
  return new TurnkeepError("the rules give another state here than on the server", { code: "rules_differ" });
}
