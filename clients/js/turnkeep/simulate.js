// Plays a rules.js with no server, through the server's own harness, for an author's unit tests.

import { readSeed } from "./chance.js";
import { refusal } from "./error.js";
import * as harness from "./harness.js";
import { runHarness } from "./runtime.js";
/** @import { Rules } from "./types.js" */

/**
 * @typedef {object} Setup
 * @property {string | number} [seed] A seed as the API takes it, or as an export gives it. 0 by default.
 * @property {number} [players] The number of seats. By default, the least that the rules allow.
 * @property {Record<string, unknown>} [options] The options that differ from their defaults.
 * @property {string | number | Date} [dealtAt] The time of the deal. By default, the start of 2000.
 * @property {string | null} [dealSeed] The `deal_seed` of a contest's game that has two seeds.
 */
/**
 * How a game has ended, in the API's words.
 * @typedef {{outcome: "won" | "lost" | "completed" | "resigned" | "time_up", places: number[] | null, scores: number[] | null}} Ending
 */
/**
 * The harness's description of a state.
 * @typedef {object} Facts
 * @property {unknown[]} views The spectator's view and then each seat's, or none if the rules have no `view`.
 * @property {number} turn
 * @property {string[] | null} legal_moves
 * @property {[seat: number, moves: string[] | null][]} others
 * @property {number | null} score
 * @property {{won?: boolean, places?: number[]} | null} result
 * @property {number[] | null} scores
 * @property {Record<string, number>} metrics
 */
/** @typedef {{default: unknown, min?: number, max?: number, oneOf?: unknown[]}} Declaration */

const LONGEST_TURN = 14 * 86_400;
const MAX_MOVE_CHARS = 256;
const STRING_CHARS = 1000;
const RETIREMENT_STEPS = 2 ** 32;
/** The first of the steps that `bot` draws on, which no game reaches. */
const BOT_STEPS = 2 ** 33;

const invalid = (/** @type {string} */ detail) => refusal(422, "invalid", detail);

/** @type {(name: string, declaration: Declaration, value: any) => unknown} Checks an option's value as the server does. */
function readOption(name, { default: usual, min, max, oneOf }, value) {
  const refuse = (/** @type {string} */ wanted) => {
    throw invalid(`options: ${name} must be ${wanted}`);
  };
  if (oneOf) {
    const choice = typeof value === "string" ? value.trim().toLowerCase() : value;
    return oneOf.includes(choice) ? choice : refuse(`one of ${oneOf.map((one) => JSON.stringify(one)).join(", ")}`);
  }
  if (typeof usual === "boolean") return typeof value === "boolean" ? value : refuse("true or false");
  const isText = typeof usual === "string";
  const [least, most] = [min ?? (isText ? 0 : Number.MIN_SAFE_INTEGER), max ?? (isText ? STRING_CHARS : Number.MAX_SAFE_INTEGER)];
  const size = isText ? typeof value === "string" && [...value].length : value;
  if (Number.isInteger(size) && size >= least && size <= most) return value;
  return refuse(isText ? `a string of ${least} to ${most} characters` : `a whole number from ${least} to ${most}`);
}

/** @type {(rules: Rules, given: Record<string, unknown>) => Record<string, any>} Checks a game's options, and fills in the defaults. */
function readOptions(rules, given) {
  const [min, max = min] = [rules.players ?? 1].flat();
  const bank = { default: 0, min: 0, max: LONGEST_TURN };
  const turn = { default: given.bank_seconds ? LONGEST_TURN : 60, min: 1, max: LONGEST_TURN };
  const ofTable = { players: { default: min, min, max }, turn_seconds: turn, bank_seconds: bank, increment_seconds: bank };
  const declared = { ...rules.options, ...(max > 1 && ofTable) };
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(declared, name));
  if (unknown) throw invalid(`options: unknown option "${unknown}"; this game has ${Object.keys(declared).join(", ") || "none"}`);
  return Object.fromEntries(Object.entries(declared).map(([name, one]) => [name, readOption(name, one, given[name] ?? one.default)]));
}

/** One game, with every seat in the caller's hands. A call that throws leaves it as it was. */
export class Simulation {
  #rules;
  #seed;
  #options;
  #seats;
  #dealtAt;
  /** @type {number | null} */
  #timeLimit;
  /** The whole state, as JSON. */
  #state = "";
  /** @type {Facts} */
  #facts;
  /** @type {[event: unknown, seats: number[] | null][]} */
  #events = [];
  /** @type {number[]} The seats that have left, the first to go first. */
  #gone = [];
  /** @type {"resigned" | "time_up" | null} The ending, if it is not the rules' own. */
  #cutShort = null;
  #moves = 0;
  #botCalls = 0;
  #elapsed = 0;

  /**
   * @param {Rules} rules
   * @param {Setup} setup
   */
  constructor(rules, { seed = 0, players, options = {}, dealtAt = "2000-01-01T00:00:00Z", dealSeed, ...unknown }) {
    const missing = ["start", "play", "result"].find((name) => typeof rules?.[name] !== "function");
    if (missing) throw new TypeError(`the rules have no function \`${missing}\`; pass the default export of a rules.js`);
    for (const name of Object.keys(unknown)) throw new TypeError(`simulate has no setting ${name}; a game's own go in \`options\``);
    const isTable = [rules.players].flat().at(-1) > 1;
    if (!isTable && (players ?? 1) !== 1) throw invalid("the game is for one player");
    const chosen = readOptions(rules, isTable && players !== undefined ? { ...options, players } : options);
    this.#rules = rules;
    this.#seed = readSeed(seed);
    this.#options = JSON.stringify(chosen);
    this.#seats = isTable ? Number(chosen.players) : 1;
    this.#dealtAt = new Date(dealtAt).getTime();
    if (Number.isNaN(this.#dealtAt)) throw new TypeError(`dealtAt must be a time, unlike ${dealtAt}`);
    const { played } = runHarness(rules, readSeed(dealSeed ?? this.#seed), 0, () => harness.start(this.#options, ...this.#moment));
    this.#timeLimit = played.time_limit;
    this.#facts = this.#adopt(played, []);
  }

  /** @returns {any} A copy of the whole state, secrets included. */
  get state() {
    return JSON.parse(this.#state);
  }

  /** The seats that may move, from the lowest. */
  get turns() {
    return this.result ? [] : [...movesBySeat(this.#facts).keys()];
  }

  get score() {
    return this.#facts.score;
  }

  /** What the rules' `leaderboard.metrics` gives. */
  get metrics() {
    return { ...this.#facts.metrics };
  }

  /** @returns {Ending | null} How the game has ended, or null while it goes on. */
  get result() {
    const { result, scores } = this.#facts;
    if (!result && !this.#cutShort) return null;
    const outcome = this.#cutShort ?? (result?.places ? "completed" : result?.won ? "won" : "lost");
    const order = this.#cutShort && this.#seats > 1 ? Array(this.#seats).fill(1) : result?.places;
    if (!order) return { outcome, places: null, scores };
    // Seats that have left come last whatever the rules say, and the first to go is the very last.
    const last = Math.max(...order) + this.#seats;
    const keys = order.map((place, seat) => (this.#gone.includes(seat) ? last - this.#gone.indexOf(seat) : place));
    return { outcome, places: keys.map((key) => 1 + keys.filter((other) => other < key).length), scores };
  }

  /** @type {(seat?: number) => string[]} A seat's legal moves, which are none if it is not on turn. */
  legalMoves = (seat = this.turns[0]) => (this.result ? [] : [...movesBySeat(this.#facts).get(this.#checked(seat)) ?? []]);

  /** @type {(seat?: number | null) => any} What a seat sees of the state, or without a seat what a spectator does. */
  view = (seat = null) => {
    const index = seat === null ? 0 : this.#checked(seat) + 1;
    return this.#rules.view ? structuredClone(this.#facts.views[index]) : this.state;
  };

  /** @type {(seat?: number | null) => any[]} The events of the last move or retirement that a seat, or else a spectator, is told of. */
  events = (seat = null) => {
    const viewer = seat === null ? -1 : this.#checked(seat);
    return this.#events.filter(([, seats]) => seats?.includes(viewer) ?? true).map(([event]) => event);
  };

  /** @type {(seat?: number | null) => string | {text: string, move?: string, label?: string, tone?: number}[][]} What `draw` gives. */
  draw = (seat) => this.#run(0, harness.draw, JSON.stringify(this.view(seat)));

  /** @type {(seat?: number) => string} The move that the rules' `bot` chooses for a seat. It is not played. */
  bot = (seat = this.turns[0]) => {
    if (!this.#rules.bot) throw new TypeError("the rules have no `bot`");
    this.#checkTurn(seat);
    const view = JSON.stringify(this.view(seat));
    return this.#run(BOT_STEPS + this.#botCalls++, harness.bot, view, JSON.stringify(this.legalMoves(seat)), String(seat));
  };

  /** @type {(move: string, seat?: number) => Simulation} Plays a move, or throws the refusal that the server would give. */
  play = (move, seat = this.turns[0]) => {
    this.#checkTurn(seat);
    const text = typeof move === "string" ? move.trim() : "";
    if (!text || [...text].length > MAX_MOVE_CHARS) throw invalid(`a move is text of 1 to ${MAX_MOVE_CHARS} characters`);
    const legal_moves = this.legalMoves(seat);
    if (this.#rules.legalMoves && !legal_moves.includes(text)) {
      throw refusal(422, "illegal_move", `${text} is not a legal move`, { legal_moves });
    }
    const { played, refused } = this.#run(this.#moves + 1, harness.play, this.#state, text, String(seat), ...this.#moment);
    if (!played) throw refusal(422, "illegal_move", refused);
    this.#adopt(played, this.#gone);
    this.#moves += 1;
    return this;
  };

  /** @type {(seat: number) => Simulation} Takes a seat out, as a resignation or a forfeit does. That ends a game for one or two. */
  retire = (seat) => {
    this.#checkUnfinished();
    if (this.#gone.includes(this.#checked(seat))) throw invalid(`seat ${seat} has retired`);
    const gone = [...this.#gone, seat];
    const playsOn = this.#seats - gone.length > 1 && ["onRetire", "legalMoves", "bot"].some((name) => this.#rules[name]);
    if (playsOn && this.#rules.onRetire) {
      const step = RETIREMENT_STEPS + this.#gone.length;
      this.#adopt(this.#run(step, harness.retire, this.#state, String(seat), ...this.#moment).played, gone);
    } else this.#events = [];
    if (!playsOn) this.#cutShort = "resigned";
    this.#gone = gone;
    return this;
  };

  /** @type {(milliseconds: number) => Simulation} Lets time pass. That can reach a game's `timeLimit`, but no seat at a table is ever late. */
  wait = (milliseconds) => {
    if (!Number.isSafeInteger(milliseconds) || milliseconds < 0) throw new TypeError("wait takes a whole number of milliseconds, from 0");
    this.#elapsed += milliseconds;
    if (!this.result && this.#elapsed >= (this.#timeLimit ?? Infinity)) [this.#cutShort, this.#events] = ["time_up", []];
    return this;
  };

  /** @returns {[now: string, elapsed: string]} */
  get #moment() {
    return [String(this.#dealtAt + this.#elapsed), String(this.#elapsed)];
  }

  /** @type {(step: number, entry: (...args: string[]) => string, ...args: string[]) => any} */
  #run = (step, entry, ...args) => runHarness(this.#rules, this.#seed, step, () => entry(this.#options, ...args));

  /** @type {(played: {state: object, events: any[]}, gone: number[]) => Facts} Goes on from a new state, if the rules can describe it. */
  #adopt = ({ state, events }, gone) => {
    const text = JSON.stringify(state);
    const facts = this.#run(0, harness.describe, text);
    const out = this.#rules.onRetire && !facts.result ? gone.find((seat) => movesBySeat(facts).has(seat)) : undefined;
    if (out !== undefined) throw new Error(`\`turn\` failed: it names seat ${out}, which has retired`);
    [this.#state, this.#facts, this.#events] = [text, facts, events];
    return facts;
  };

  /** @param {number} seat */
  #checked(seat) {
    if (Number.isInteger(seat) && seat >= 0 && seat < this.#seats) return seat;
    throw new TypeError(`a seat is a number from 0 to ${this.#seats - 1}, unlike ${JSON.stringify(seat)}`);
  }

  #checkUnfinished() {
    if (this.result) throw refusal(409, "game_finished", "the game is finished");
  }

  /** @param {number} seat */
  #checkTurn(seat) {
    this.#checkUnfinished();
    if (!this.turns.includes(this.#checked(seat))) throw refusal(409, "not_your_turn", `seat ${seat} is not on turn`);
  }
}

/** @type {(facts: Facts) => Map<number, string[] | null>} */
const movesBySeat = ({ turn, legal_moves, others }) => new Map([[turn, legal_moves], ...others]);

/** @type {(rules: Rules, setup?: Setup) => Simulation} Deals a game of these rules, which gives the states that it would on a server. */
export const simulate = (rules, setup = {}) => new Simulation(rules, setup);
