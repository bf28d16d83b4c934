// Writes that are applied at most once. Each attempt names the same version, so a second one can only conflict, and the
// history then tells whether the conflict is with the first attempt or with someone else.

import { problemError, TurnkeepError } from "./error.js";
import { Backoff } from "./retry.js";

/** @import { CallOptions, Connection } from "./connection.js" */
/** @import { Game, GameVersion, HistoryEntry, MoveResult } from "./types.js" */

/** @typedef {"moves" | "undo" | "redo" | "resign" | "hint" | "autoplay" | "join" | "leave"} WriteRoute */
/** @typedef {Record<string, any>} Fields */

/** A search may queue for 30 seconds, and then run as long. */
export const SEARCH_TIMEOUT_MS = 65_000;
const MAX_PAGE = 1000;
const MAX_BULK_MOVES = 1000;
/** These read a move in any case, or as its first letter, and record its word. */
const DIRECTIONAL_KINDS = ["2048", "sokoban", "dunslip"];

/**
 * @param {Game} game
 * @param {HistoryEntry} entry
 * @param {string} sent
 */
export function isOwnMove(game, { type, seat, by, move }, sent) {
  if (type !== "move" || by !== "player" || seat !== game.you) return false;
  const text = sent.trim();
  if (DIRECTIONAL_KINDS.includes(game.kind)) return move?.[0] === text.charAt(0).toLowerCase();
  return game.kind === "schwarzer-peter" ? [text.toLowerCase(), `draw:${text}`].includes(move ?? "") : move === text;
}

/**
 * @param {Connection} connection
 * @param {string} id
 * @param {{after: number, count: number}} range
 * @param {CallOptions} options
 */
export async function readHistory(connection, id, { after, count }, options) {
  /** @type {HistoryEntry[]} */
  const entries = [];
  if (count <= 0) return entries;
  for await (const entry of connection.list(`/v1/games/${id}/history`, { after, limit: Math.min(count, MAX_PAGE) }, options)) {
    if (entries.push(entry) === count) break;
  }
  return entries;
}

/** @type {(connection: Connection, id: string, route: WriteRoute, body: Fields, options: CallOptions) => Promise<Game>} */
function send(connection, id, route, body, options) {
  const patience = route === "hint" || route === "autoplay" ? { timeoutMs: SEARCH_TIMEOUT_MS } : {};
  return connection.request("POST", `/v1/games/${id}/${route}`, { ...patience, ...options, body });
}

/**
 * The answer that a write would have had, if the history shows that it was applied. If that cannot be read, it is null too.
 * @type {typeof answerFromHistory}
 */
async function recover(connection, game, route, body, options) {
  const answer = await answerFromHistory(connection, game, route, body, options).catch(() => null);
  options.signal?.throwIfAborted();
  return answer;
}

/**
 * @param {Connection} connection
 * @param {Game} game As it stands.
 * @param {WriteRoute} route
 * @param {Fields} body
 * @param {CallOptions} options
 * @returns {Promise<Game | null>}
 */
async function answerFromHistory(connection, game, route, body, options) {
  const added = game.version - body.version;
  const moves = body.moves ?? [body.move];
  const count = route === "moves" ? moves.length : route === "autoplay" ? added : 1;
  // Only the server can read a string of moves in a game's notation.
  if (!Array.isArray(moves) || added < Math.max(count, 1)) return null;
  const entries = await readHistory(connection, game.id, { after: body.version, count }, options);
  const [first] = entries;
  const isOwn = first.seat === game.you && first.by === "player";
  const events = added === count ? entries[count - 1].events : [];
  switch (route) {
    case "moves":
      return entries.every((entry, index) => isOwnMove(game, entry, moves[index])) ? { ...game, applied: count, rejected: null, events } : null;
    case "autoplay":
      return entries.every(({ by }) => by === "autoplay") ? { ...game, applied: count, events } : null;
    case "undo":
    case "redo":
      return isOwn && first.type === route && ["all", first.count].includes(body.count ?? 1) ? game : null;
    case "resign":
      return isOwn && first.type === "resign" ? game : null;
    case "hint":
      // The history does not hold the advice, and a second hint costs the player nothing more.
      return added === 1 && first.type === "assist" ? send(connection, game.id, "hint", { version: game.version }, options) : null;
    case "join":
      return first.type === "join" && (body.add_bot ? first.by === "bot" : (first.order?.[game.you ?? -1] ?? game.you) === first.seat) ? game : null;
    case "leave":
      return first.type === "leave" && (body.seat === undefined ? game.you === null : first.seat === body.seat) ? game : null;
  }
}

/**
 * @param {Connection} connection
 * @param {GameVersion} game
 * @param {WriteRoute} route
 * @param {Fields} fields
 * @param {CallOptions} options
 * @returns {Promise<Game>}
 */
export async function write(connection, { id, version }, route, fields, options) {
  if (!id || !Number.isInteger(version)) throw new TypeError("a write takes the game, or its `id` and `version`");
  const body = { ...fields, version };
  try {
    return await send(connection, id, route, body, options);
  } catch (error) {
    if (!(error instanceof TurnkeepError && error.mayHaveApplied && error.problem?.game)) throw error;
    const answer = await recover(connection, error.problem.game, route, body, options);
    if (answer) return answer;
    throw error;
  }
}

/**
 * @param {Connection} connection
 * @param {{game: string, move: string, version: number}[]} moves
 * @param {CallOptions} options
 * @returns {Promise<MoveResult[]>}
 */
export async function moveMany(connection, moves, options) {
  if (!moves.every(({ version }) => Number.isInteger(version))) throw new TypeError("each move needs its game's `version`");
  const results = [];
  for (let start = 0; start < moves.length; start += MAX_BULK_MOVES) {
    results.push(...(await moveSome(connection, moves.slice(start, start + MAX_BULK_MOVES), options)));
  }
  return results;
}

/** @type {typeof moveMany} As many moves as one request takes. */
async function moveSome(connection, moves, options) {
  const settings = { ...connection.defaults, ...options };
  const backoff = new Backoff(settings);
  /** @type {MoveResult[]} */
  const results = [];
  /** @type {Set<number>} The moves of which an earlier attempt may have been applied. */
  const inDoubt = new Set();
  let open = [...moves.keys()];
  /** @type {CallOptions["onRetry"]} */
  const onRetry = (error) => {
    if (error.mayHaveApplied) for (const index of open) inDoubt.add(index);
    settings.onRetry?.(error);
  };
  while (open.length > 0) {
    const body = { moves: open.map((index) => moves[index]) };
    /** @type {{items: MoveResult[]}} */
    const { items } = await connection.request("POST", "/v1/moves", { ...options, body, repeatable: true, onRetry });
    /** @type {Map<number, TurnkeepError>} */
    const failed = new Map();
    for (const [at, item] of items.entries()) {
      const index = open[at];
      const game = item.error?.game && inDoubt.has(index) && (await recover(connection, item.error.game, "moves", moves[index], options));
      results[index] = game ? moveResultOf(game) : item;
      const error = item.error && problemError(item.error);
      if (error?.isTemporary) failed.set(index, error);
      if (error?.mayHaveApplied) inDoubt.add(index);
    }
    open = [...failed.keys()];
    // Once the retries are used up, these games keep their errors as their results.
    if (open.length > 0) await backoff.wait(failed.get(open[0])).catch(() => (open = []));
    settings.signal?.throwIfAborted();
  }
  return results;
}

/** @type {(game: Game) => MoveResult} */
const moveResultOf = ({ id, version, status, outcome, score, state, legal_moves }) => ({ game: id, version, status, outcome, score, state, legal_moves });
