// Predicts the server's answers to one player's moves, by running the game's rules.js through the server's own harness.

import { refusal, TurnkeepError } from "./error.js";
import * as harness from "./harness.js";
import { runHarness } from "./runtime.js";
/** @import { CallOptions, Connection } from "./connection.js" */
/** @import { Game, Rules, Schemas } from "./types.js" */

/** @type {(key: string, value: any) => unknown} A replacer that makes JSON the same whatever the order of the keys. */
const sortKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

export const rulesDiffer = () => new TurnkeepError("the rules give another state here than on the server", { code: "rules_differ" });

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

export class Predictor {
  #connection;
  #rules;
  #seed;
  #options;
  /** @type {WeakMap<Game, string>} The whole state of each known game as JSON, since `game.state` may be only a view of it. */
  #states = new WeakMap();
  /** Whether the rules have so far given the same states here as on the server. */
  agrees = true;

  /**
   * @param {Connection} connection
   * @param {Rules} rules
   * @param {Game} game
   */
  constructor(connection, rules, { kind, seed, options, players, status }) {
    if (rules?.id !== kind) throw new TypeError(`the rules must be the default export of the rules.js of ${kind}`);
    if (players.length !== 1 || status === "waiting") throw new TypeError("only a game for one player can be played locally");
    if (!seed) throw new TypeError("the game's seed is hidden; its rules need `openSeed: true`");
    this.#connection = connection;
    this.#rules = rules;
    this.#seed = seed;
    this.#options = JSON.stringify(options);
  }

  /** @type {(game: Game) => boolean} Whether `play` can go on from this game. */
  knows = (game) => this.agrees && this.#states.has(game);

  /** @type {(game: Game, options?: CallOptions) => Promise<void>} Works out the whole state of a game that came from the server. */
  load = async (game, options) => {
    if (game.move_count > 0 && !this.#rules.view) return void this.#states.set(game, JSON.stringify(game.state));
    const { log } = game.move_count > 0 ? await this.#connection.request("GET", `/v1/games/${game.id}/replay`, options) : { log: [] };
    let state = JSON.stringify(this.#run(0, harness.start).played.state);
    for (const [index, move] of movesInEffect(log.slice(0, game.version)).entries()) state = this.#apply(state, move, index + 1).state;
    this.#check(game, state);
  };

  /** @type {(game: Game, predicted: Game) => void} Takes the server's game in the place of its prediction, and throws if they differ. */
  confirm = (game, predicted) => this.#check(game, this.#states.get(predicted) ?? "");

  /** @type {(game: Game, move: string) => Game} Gives the game after a move, or throws the refusal that the server would give. */
  play = (game, move) => {
    const { legal_moves, version, move_count } = game;
    if (game.status === "finished") throw refusal(409, "game_finished", "the game is finished");
    if (!move) throw refusal(422, "invalid", "a move cannot be empty");
    if (this.#rules.legalMoves && !legal_moves.includes(move)) {
      throw refusal(422, "illegal_move", `${move} is not a legal move`, { legal_moves });
    }
    const { state, events } = this.#apply(this.#states.get(game) ?? "", move, move_count + 1);
    const { view, legal_moves: moves, score, result } = this.#describe(state);
    const counts = { version: version + 1, move_count: move_count + 1, applied: 1 };
    const position = { state: view, events, score, legal_moves: moves ?? [], can_undo: !result && !game.contest, can_redo: false };
    const ending = result && { status: "finished", outcome: result.won ? "won" : "lost", turn: null, turns: [], turn_deadline: null };
    const next = { ...game, hint: undefined, rejected: null, ...counts, ...position, ...ending };
    this.#states.set(next, state);
    return next;
  };

  /** @type {(step: number, entry: (...args: string[]) => string, ...args: string[]) => any} */
  #run = (step, entry, ...args) => runHarness(this.#rules, this.#seed, step, () => entry(this.#options, ...args));

  /** @type {(before: string, move: string, step: number) => {state: string, events: unknown[]}} */
  #apply = (before, move, step) => {
    /** @type {{refused: string, played?: {state: object, events: [event: unknown, seats: number[] | null][]}}} */
    const { refused, played } = this.#run(step, harness.play, before, move, "0");
    if (!played) throw refusal(422, "illegal_move", refused);
    const events = played.events.filter(([, seats]) => seats?.includes(0) ?? true).map(([event]) => event);
    return { state: JSON.stringify(played.state), events };
  };

  /** @param {string} state */
  #describe(state) {
    const facts = this.#run(0, harness.describe, state);
    return { ...facts, view: this.#rules.view ? facts.views[1] : JSON.parse(state) };
  }

  /** @type {(game: Game, state: string) => void} */
  #check = (game, state) => {
    this.#states.set(game, state);
    this.agrees &&= JSON.stringify(this.#describe(state).view, sortKeys) === JSON.stringify(game.state, sortKeys);
    if (!this.agrees) throw rulesDiffer();
  };
}
