// Calls a rules.js for one player as the server does.

import { chance } from "./chance.js";
import { problemError } from "./error.js";

/** @import { Game, Schemas } from "./types.js" */

/** @typedef {Record<string, any>} Rules The default export of a rules.js. */
/** @typedef {{game: Game, state: string}} Position The whole state is kept as JSON, since `game` may show only a view of it. */

/** @type {<T>(value: T) => T} */
const copy = (value) => JSON.parse(JSON.stringify(value));

/** @type {(status: number, code: Schemas["Problem"]["code"], detail: string, more?: object) => Error} */
const refusal = (status, code, detail, more) => problemError({ status, code, title: "Refused", detail, ...more });

export class LocalRules {
  #rules;
  #seed;
  #context;

  /**
   * @param {Rules} rules
   * @param {Game} game
   */
  constructor(rules, { kind, seed, options, players, status }) {
    if (rules?.id !== kind) throw new TypeError(`the rules must be the default export of the rules.js of ${kind}`);
    if (players.length !== 1 || status === "waiting") throw new TypeError("only a game for one player can be played locally");
    if (!seed) throw new TypeError("the game's seed is hidden; its rules need `openSeed: true`");
    this.#rules = rules;
    this.#seed = seed;
    this.#context = { options: Object.freeze(copy(options)), players: 1 };
  }

  /** Whether a game's `state` is all of its state. */
  get showsWholeState() {
    return !this.#rules.view;
  }

  /**
   * @template T
   * @param {number} step
   * @param {(ctx: object) => T} run
   */
  #withChance(step, run) {
    const { random, fraction } = chance(this.#seed, step);
    const original = Math.random;
    Math.random = fraction;
    try {
      return run({ ...this.#context, random });
    } finally {
      Math.random = original;
    }
  }

  /**
   * @param {string} before
   * @param {string} move
   * @param {number} step
   */
  #apply(before, move, step) {
    const state = JSON.parse(before);
    /** @type {unknown[]} */
    const events = [];
    /** @type {Error | undefined} */
    let refused;
    const refuse = (reason = "that move is not allowed") => {
      throw (refused = refusal(422, "illegal_move", String(reason)));
    };
    const emit = (/** @type {unknown} */ event) => void events.push(copy(event));
    try {
      this.#withChance(step, (ctx) => this.#rules.play(state, move, { ...ctx, seat: 0, refuse, emit }));
    } catch (error) {
      if (!refused) throw error;
    }
    // A refusal stands even if the rules catch it.
    if (refused) throw refused;
    return { state: JSON.stringify(state), events };
  }

  /**
   * The state that some moves lead to from the start.
   * @param {string[]} moves
   */
  replay(moves) {
    const start = JSON.stringify(this.#withChance(0, (ctx) => this.#rules.start(ctx)));
    return moves.reduce((state, move, index) => this.#apply(state, move, index + 1).state, start);
  }

  /** @param {string} state */
  view(state) {
    return this.#rules.view ? copy(this.#rules.view(JSON.parse(state), 0, this.#context)) : JSON.parse(state);
  }

  /**
   * @param {Position} position
   * @param {string} move
   * @returns {Position}
   */
  play({ game, state: before }, move) {
    const { legal_moves } = game;
    if (game.status === "finished") throw refusal(409, "game_finished", "the game is finished");
    if (!move) throw refusal(422, "invalid", "a move cannot be empty");
    if (this.#rules.legalMoves && !legal_moves.includes(move)) throw refusal(422, "illegal_move", `${move} is not a legal move`, { legal_moves });
    const { state, events } = this.#apply(before, move, game.move_count + 1);
    const ask = (/** @type {string} */ name) => this.#rules[name]?.(JSON.parse(state), this.#context);
    const result = ask("result");
    const hasWon = result && (result.won ?? result.winners?.length !== 0);
    /** @type {Partial<Game>} */
    const progress = result
      ? { status: "finished", outcome: hasWon ? "won" : "lost", turn: null, legal_moves: [], can_undo: false }
      : { legal_moves: [...(ask("legalMoves") ?? [])], can_undo: !game.contest };
    const counts = { version: game.version + 1, move_count: game.move_count + 1, applied: 1 };
    const position = { state: this.view(state), score: ask("score") ?? null, events, can_redo: false };
    return { state, game: { ...game, hint: undefined, rejected: null, ...counts, ...position, ...progress } };
  }
}
