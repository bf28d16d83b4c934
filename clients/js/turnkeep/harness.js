// The calling contract of a rules.js: gives the rules their `ctx`, checks what they return, and answers with JSON text.
// The server's workers run this module in QuickJS, and the library runs it to predict moves, so it imports nothing.

/**
 * The functions that the harness needs from whatever runs it.
 * @typedef {object} Host
 * @property {(name: string) => void} enter Says which of the rules' functions runs, for a fault to name.
 * @property {() => number} word The next 32 bits of this call's chance.
 * @property {(text: string) => number} bytes The length of a text in UTF-8.
 * @property {() => number} edition The edition of the contract that the rules were uploaded under.
 * @property {() => number} pending How many promises of this call are not fulfilled, and whether a job is queued.
 */
/** @typedef {{options: Readonly<Record<string, unknown>>, players: number, random: object}} Context */
/** @typedef {[now?: string, elapsed?: string]} Moment An entry's time in milliseconds: since 1970, and since the deal. */
/** @typedef {{path: string, what: string}} Flaw */

const MAX_BYTES = 256 * 1024;
const MAX_DEPTH = 100;
const MAX_MOVE_CHARS = 256;
const MAX_REASON_CHARS = 1000;
const MAX_TIME_LIMIT = 14 * 86_400;
const WORDS = 2 ** 32;
const { parse, stringify } = JSON;
const { isArray } = Array;
const { isSafeInteger } = Number;

/** @type {Host} */
let host;
/** @type {Record<string, any>} The default export of rules.js, whose shape the server has checked. */
export let rules;
/** How many words of chance have been drawn. */
export let draws = 0;
let hasChance = true;
let edition = 1;
/** The time of the entry that the running function makes, or null if it makes none. @type {number | null} */
let entryTime = null;

/**
 * Throws an error whose message holds no secret, and so may be shown to a client.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  throw Object.assign(new Error(message), { name: "HarnessError" });
}

/** @returns {number} */
function word() {
  draws += 1;
  return hasChance ? host.word() : fail("only start, play and bot have chance; draw there, and keep it in the state");
}

/** @returns {number} What `Date.now()` gives once the rules have loaded. */
export function now() {
  if (edition < 3) fail("a game has no clock, since its replay must come out the same; count moves instead");
  if (rules.openSeed) fail("a game with `openSeed` has no clock, since a browser plays it ahead of the server; count moves instead");
  return entryTime ?? fail("a game has no clock outside start, play and onRetire; read it there, and keep it in the state");
}

/**
 * Sets the clock for a function that makes an entry, and adds `elapsed` to its `ctx`.
 * @template {object} T
 * @param {T} ctx
 * @param {Moment} moment
 * @returns {T}
 */
export function withClock(ctx, [time, elapsed]) {
  entryTime = Number(time);
  if (edition < 3) return ctx;
  return rules.openSeed ? Object.defineProperty(ctx, "elapsed", { get: now }) : Object.assign(ctx, { elapsed: Number(elapsed) });
}

/** The source of the rules' `Math.random`, which `turnkeep check` replaces. */
export const chance = { fraction: () => word() / WORDS };

const random = Object.freeze({
  /** @param {number} n */
  below(n) {
    if (!isSafeInteger(n) || n < 1 || n > WORDS) fail("random.below takes a whole number from 1 to 2^32");
    for (;;) {
      const drawn = word();
      if (drawn < WORDS - (WORDS % n)) return drawn % n;
    }
  },
  /** @param {unknown[]} items */
  shuffle(items) {
    if (!isArray(items) && !ArrayBuffer.isView(items)) fail("random.shuffle takes an array");
    for (let last = items.length - 1; last > 0; last--) {
      const other = random.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  },
});

/** @param {Host} given The host of the calls that follow. */
export function connect(given) {
  host = given;
  edition = host.edition();
}

/** @param {{default?: unknown}} exports The exports of the rules.js that later calls run. */
export function adopt(exports) {
  if (!isObject(exports.default)) fail("its default export must be an object, as in `export default { id, name, ... }`");
  rules = exports.default;
}

/** @returns {string} The rules' fields, with `{"function": true}` for each function. */
export function manifest() {
  return stringify(rules, (_, value) => (typeof value === "function" ? { function: true } : value));
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !isArray(value);
}

/**
 * Finds the first part of a value that JSON would lose or change.
 * @param {any} value
 * @param {number} depth
 * @returns {Flaw | null}
 */
export function flawIn(value, depth) {
  const type = typeof value;
  if (type === "number") return value - value === 0 ? null : { path: "", what: `is ${value}` };
  if (type === "string" || type === "boolean" || value === null) return null;
  if (type !== "object") return { path: "", what: type === "undefined" ? "is undefined" : `is a ${type}` };
  if (depth > MAX_DEPTH) return { path: "", what: `contains itself, or nests more than ${MAX_DEPTH} deep` };
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Array.prototype) {
    for (let index = 0; index < value.length; index++) {
      const item = value[index];
      // Most items are small whole numbers, and a call for each would take most of a move's time.
      if (typeof item === "number" && item - item === 0) continue;
      const flaw = flawIn(item, depth + 1);
      if (flaw) return { ...flaw, path: `[${index}]${flaw.path}` };
    }
  } else if (prototype === Object.prototype || prototype === null) {
    for (const key in value) {
      const flaw = value[key] === undefined ? null : flawIn(value[key], depth + 1);
      if (flaw) return { ...flaw, path: `.${key}${flaw.path}` };
    }
  } else {
    return { path: "", what: `is an instance of ${value.constructor?.name}` };
  }
  return null;
}

/**
 * @param {string} text
 * @param {string} name
 */
function withinLimit(text, name) {
  const isLong = text.length > MAX_BYTES || (3 * text.length > MAX_BYTES && host.bytes(text) > MAX_BYTES);
  return isLong ? fail(`${name} passed the limit of ${MAX_BYTES / 1024} KiB of JSON`) : text;
}

/**
 * @param {unknown} value
 * @param {string} name The value's name in a fault's message.
 */
export function toJson(value, name) {
  const flaw = flawIn(value, 0);
  if (!flaw) return withinLimit(stringify(value), name);
  const path = flaw.path.replace(/^(.{60}).+/s, "$1…");
  return fail(`${name}${path} ${flaw.what}; use plain objects, arrays, strings, finite numbers, booleans and null`);
}

/**
 * Passes on what a function of the rules has returned, or fails if it has left a promise whose changes would be lost.
 * @param {any} result
 */
function settled(result) {
  hasChance = false;
  entryTime = null;
  if (result instanceof Promise) fail("it must not be async; a game has nothing to wait for");
  if (edition > 1 && host.pending() > 0) {
    fail("it left a promise pending or rejected, so a change would be lost; use no async function");
  }
  return result;
}

/**
 * Calls one of the rules' functions.
 * @param {string} name
 * @param {unknown[]} args
 * @returns {any}
 */
function call(name, ...args) {
  host.enter(name);
  hasChance = name === "start" || name === "play" || name === "bot" || name === "onRetire";
  return settled(rules[name](...args));
}

/**
 * @param {string} options The game's options, as JSON.
 * @returns {Context}
 */
export function contextOf(options) {
  const values = Object.freeze(parse(options));
  return Object.freeze({ options: values, players: takesTurns() ? values.players : 1, random });
}

/**
 * @param {Context} ctx
 * @param {number} seat
 * @returns {Context} The `ctx` of a function that is asked about one seat.
 */
function forSeat(ctx, seat) {
  return edition < 3 ? ctx : /** @type {Context} */ ({ options: ctx.options, players: ctx.players, random, seat });
}

function takesTurns() {
  return (isArray(rules.players) ? rules.players[1] : rules.players) > 1;
}

/**
 * @param {unknown} seat
 * @param {Context} ctx
 * @returns {seat is number}
 */
function isSeat(seat, ctx) {
  return typeof seat === "number" && isSafeInteger(seat) && seat >= 0 && seat < ctx.players;
}

/**
 * @param {unknown} move
 * @returns {move is string}
 */
function isMove(move) {
  if (typeof move !== "string" || move === "" || move !== move.trim() || !move.isWellFormed()) return false;
  return move.length <= MAX_MOVE_CHARS || [...move].length <= MAX_MOVE_CHARS;
}

/**
 * Each seat's place, by what `result` has returned in a game for several.
 * @param {any} result
 * @param {Context} ctx
 * @returns {number[]}
 */
export function placesOf({ winners, places }, ctx) {
  if (isArray(winners) && winners.every((seat) => isSeat(seat, ctx))) {
    return Array.from({ length: ctx.players }, (_, seat) => (winners.includes(seat) ? 1 : 2));
  }
  if (isArray(places) && places.length === ctx.players && [...places].every((at) => isSafeInteger(at) && at >= 1)) {
    return ctx.players === 1 ? [1] : places;
  }
  return fail("it must return null, { winners: [seats] }, or { places: [a whole number from 1 for each seat] }");
}

/**
 * @param {any} result What the rules' `result` has returned at the end.
 * @param {Context} ctx
 * @returns {{won: boolean} | {places: number[]}}
 */
function outcomeOf(result, ctx) {
  const isShared = edition > 2 && !result.winners && !result.places;
  if ((ctx.players === 1 || isShared) && typeof result.won === "boolean") return { won: result.won };
  if (!takesTurns()) fail("it must return null while play goes on, and then { won: true } or { won: false }");
  const places = placesOf(result, ctx);
  return ctx.players === 1 ? { won: places[0] === 1 } : { places };
}

/**
 * @param {any} result What the rules' `result` has returned at the end.
 * @param {Context} ctx
 * @returns {number[] | null}
 */
function scoresOf({ scores = null }, ctx) {
  if (edition < 3 || scores === null) return null;
  const fits = isArray(scores) && scores.length === ctx.players && [...scores].every(isSafeInteger);
  return fits ? scores : fail("its scores must be a whole number for each seat");
}

/**
 * @param {string} state
 * @param {Context} ctx
 * @returns {number[]} The seats on turn, from the lowest.
 */
function turnsOf(state, ctx) {
  const turn = rules.turn ? call("turn", parse(state), ctx) : 0;
  if (isSeat(turn, ctx)) return [turn];
  const several = edition > 2 ? ", or an array of seats" : "";
  if (!several || !isArray(turn) || ![...turn].every((seat) => isSeat(seat, ctx))) {
    fail(`it must return a seat, from 0 to ${ctx.players - 1}${several}`);
  }
  if (turn.length === 0) fail("it returned an empty list, but some seat must be on turn until `result` ends the game");
  if (new Set(turn).size < turn.length) fail("it named a seat twice");
  return [...turn].sort((one, other) => one - other);
}

/**
 * @param {string} state
 * @param {Context} ctx
 */
function legalMovesOf(state, ctx) {
  const moves = call("legalMoves", parse(state), ctx);
  if (!isArray(moves)) fail("it must return an array of strings");
  const wrong = moves.findIndex((move) => !isMove(move));
  if (wrong >= 0) fail(`item ${wrong} is no move, which is a trimmed string of 1 to ${MAX_MOVE_CHARS} characters`);
  return withinLimit(stringify(moves), "the list");
}

/**
 * @param {string} state
 * @param {Context} ctx
 * @returns {Record<string, number>}
 */
function metricsOf(state, ctx) {
  host.enter("leaderboard.metrics");
  const metrics = settled(rules.leaderboard.metrics(parse(state), ctx));
  const names = rules.leaderboard.order.map((/** @type {string} */ name) => name.replace("-", ""));
  /** @param {string} name */
  const entry = (name) => [name, isSafeInteger(metrics?.[name]) ? metrics[name] : fail(`${name} is no whole number`)];
  const given = edition > 2 ? ["score", "moves", "time"] : ["score", "moves"];
  return Object.fromEntries(names.filter((/** @type {string} */ name) => !given.includes(name)).map(entry));
}

/**
 * @param {string} state
 * @param {Context} ctx
 * @param {any} result
 */
function metricsIfRanked(state, ctx, result) {
  if (!rules.leaderboard?.metrics || (rules.leaderboard.wonOnly && !result?.won)) return {};
  if (result) return metricsOf(state, ctx);
  // A game may be resigned at any state, but an author thinks of `metrics` for finished ones.
  try {
    return metricsOf(state, ctx);
  } catch {
    return {};
  }
}

/**
 * Gives a state's views, legal moves, turn, score, result and metrics. Each function of the rules gets its own copy of the state.
 * @param {string} options
 * @param {string} state
 */
export function describe(options, state) {
  const ctx = contextOf(options);
  const ending = call("result", parse(state), ctx) ?? null;
  const result = ending === null ? null : outcomeOf(ending, ctx);
  const scores = result && scoresOf(ending, ctx);
  const [turn, ...further] = result ? [0] : turnsOf(state, ctx);
  const movesOf = (/** @type {number} */ seat) => (rules.legalMoves && !result ? legalMovesOf(state, forSeat(ctx, seat)) : null);
  const turns = `"turn":${turn},"legal_moves":${movesOf(turn)},"others":[${further.map((seat) => `[${seat},${movesOf(seat)}]`)}]`;
  const score = rules.score ? call("score", parse(state), ctx) : null;
  if (rules.score && !isSafeInteger(score)) fail("it must return a whole number; try Math.round");
  const viewers = rules.view ? [null, ...Array(ctx.players).keys()] : [];
  const views = viewers.map((seat) => toJson(call("view", parse(state), seat, ctx), "view"));
  const metrics = stringify(metricsIfRanked(state, ctx, result));
  return `{"views":[${views}],${turns},"score":${score},"result":${stringify(result)},"scores":${stringify(scores)},"metrics":${metrics}}`;
}

/**
 * @param {string} options
 * @param {Moment} moment
 * @returns {object}
 */
export function firstState(options, moment) {
  const state = call("start", Object.freeze(withClock({ ...contextOf(options) }, moment)));
  return isObject(state) ? state : fail("it must return the state, as an object");
}

/**
 * @param {Context} ctx
 * @returns {number | null} The time limit of a game for one, in milliseconds.
 */
function timeLimitOf(ctx) {
  if (ctx.players > 1 || (rules.timeLimit ?? null) === null) return null;
  host.enter("timeLimit");
  const seconds = typeof rules.timeLimit === "function" ? call("timeLimit", ctx.options) ?? null : rules.timeLimit;
  const fits = typeof seconds === "number" && seconds > 0 && seconds <= MAX_TIME_LIMIT;
  return fits
    ? Math.ceil(1000 * seconds)
    : seconds === null
    ? null
    : fail("it must be seconds, above 0 and up to 14 days, or null for none");
}

/**
 * @param {string} options
 * @param {Moment} moment
 */
export function start(options, ...moment) {
  const state = toJson(firstState(options, moment), "state");
  return `{"played":{"state":${state},"events":[],"time_limit":${timeLimitOf(contextOf(options))}}}`;
}

/**
 * @param {unknown} seats
 * @param {Context} ctx
 * @returns {unknown}
 */
function audienceOf(seats, ctx) {
  if (seats === undefined) return null;
  if (!rules.secrets) fail("emit takes seats only in a game with `secrets: true`");
  return isArray(seats) && seats.every((seat) => isSeat(seat, ctx)) ? seats : fail("emit takes an array of seats");
}

/**
 * @param {string} options
 * @param {string} before The state before the move, as JSON.
 * @param {string} move
 * @param {string} seat
 * @param {Moment} moment
 */
export function play(options, before, move, seat, ...moment) {
  return change(parse(before), options, before, move, +seat, moment);
}

/**
 * @param {string} options
 * @param {string} before The state before the seat retires, as JSON.
 * @param {string} seat
 * @param {Moment} moment
 */
export function retire(options, before, seat, ...moment) {
  return change(parse(before), options, before, null, +seat, moment);
}

/**
 * Has the rules change `state` for a seat's move, or without a move for its retirement.
 * @param {object} state
 * @param {string} options
 * @param {string} before The state before the change, as JSON.
 * @param {string | null} move
 * @param {number} seat
 * @param {Moment} moment
 */
export function change(state, options, before, move, seat, moment) {
  const ctx = contextOf(options);
  const drawsBefore = draws;
  /** @type {string[]} */
  const events = [];
  /** @type {string | undefined} */
  let refusal;
  /** @param {unknown} reason */
  const refuse = (reason = "that move is not allowed") => {
    refusal = String(reason).slice(0, MAX_REASON_CHARS).toWellFormed();
    throw new Error(refusal);
  };
  /** @type {(event: unknown, seats?: unknown) => void} */
  const emit = (event, seats) => void events.push(`[${toJson(event, "event")},${stringify(audienceOf(seats, ctx))}]`);
  let returned;
  try {
    const own = withClock({ options: ctx.options, players: ctx.players, random, seat, refuse, emit }, moment);
    returned = move === null ? call("onRetire", state, seat, own) : call("play", state, move, own);
  } catch (error) {
    if (refusal === undefined) throw error;
  }
  // A refusal stands even if the rules catch it, since they may have changed half of the state by then.
  if (refusal !== undefined) return move === null ? fail("it cannot refuse, since any seat may leave") : stringify({ refused: refusal });
  const after = toJson(state, "state");
  const emitted = withinLimit(`[${events}]`, "the events");
  const isNewState = isObject(returned) && returned !== state && after === before;
  const kind = isNewState ? "\"state\"" : typeof returned === "string" ? "\"text\"" : null;
  return `{"played":{"state":${after},"events":${emitted},"returned":${kind},"drew":${draws > drawsBefore}}}`;
}

/**
 * @param {any} cell
 * @param {string} place
 */
function cellOf(cell, place) {
  const { text, move, label, tone = null, ...unknown } = isObject(cell) ? cell : /** @type {any} */ ({ text: cell });
  if (typeof text !== "string" && typeof text !== "number") fail(`${place} must be a string, or have one as its text`);
  if (move && !isMove(move)) fail(`${place}.move must be a move, as a string`);
  if (tone !== null && !(isSafeInteger(tone) && tone >= 0 && tone <= 7)) fail(`${place}.tone must be from 0 to 7`);
  for (const field of Object.keys(unknown)) fail(`${place} has the unknown field ${field}; use text, move, label, tone`);
  const cleaned = (/** @type {unknown} */ value) => String(value).toWellFormed();
  return { text: cleaned(text), move: move || undefined, label: label ? cleaned(label) : undefined, tone: tone ?? undefined };
}

/**
 * @param {string} options
 * @param {string} view
 */
export function draw(options, view) {
  const drawn = rules.draw ? call("draw", parse(view), contextOf(options)) : view;
  if (typeof drawn === "string") return stringify(rules.draw ? withinLimit(drawn.toWellFormed(), "the text") : drawn);
  if (!isArray(drawn) || ![...drawn].every(isArray)) fail("it must return text, or an array of rows that are arrays of cells");
  const rows = drawn.map((row, y) => Array.from(row, (cell, x) => cellOf(cell, `cell [${y}][${x}]`)));
  return withinLimit(stringify(rows), "the cells");
}

/**
 * @param {string} options
 * @param {string} view
 * @param {string} legalMoves
 * @param {string} seat
 */
export function bot(options, view, legalMoves, seat) {
  const move = call("bot", parse(view), parse(legalMoves), forSeat(contextOf(options), +seat));
  if (!isMove(move)) fail("it must return a move, as a string");
  return rules.legalMoves && !parse(legalMoves).includes(move) ? fail("its move is not among legalMoves") : stringify(move);
}
