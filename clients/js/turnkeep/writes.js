// Writes that are applied at most once. Each attempt names the same version, so a repeat can only conflict, and the
// conflict's `already_applied` then tells whether it is with the first attempt or with someone else.

import { problemError, TurnkeepError } from "./error.js";
import { Backoff } from "./retry.js";
/** @import { CallOptions, Connection } from "./connection.js" */
/** @import { Game, GameVersion, MoveResult, Problem } from "./types.js" */

/** @typedef {"moves" | "undo" | "redo" | "resign" | "hint" | "autoplay" | "join" | "leave"} WriteRoute */
/** @typedef {Record<string, any>} Fields */

/** The wait for a search's answer. A search may queue for 30 seconds, and then run as long. */
export const SEARCH_TIMEOUT_MS = 65_000;
const MAX_BULK_MOVES = 1000;

/** @type {(connection: Connection, id: string, route: WriteRoute, body: Fields, options: CallOptions) => Promise<Game>} */
function send(connection, id, route, body, options) {
  const patience = route === "hint" || route === "autoplay" ? { timeoutMs: SEARCH_TIMEOUT_MS } : {};
  return connection.request("POST", `/v1/games/${id}/${route}`, { ...patience, ...options, body });
}

/**
 * Rebuilds the lost answer to a write from the conflict that its retry met. Null unless all of the write was applied.
 * @type {(connection: Connection, conflict: Problem, route: WriteRoute, body: Fields, options: CallOptions) => Promise<Game | null>}
 */
async function lostAnswer(connection, { game, already_applied: applied }, route, body, options) {
  // A string of moves has no length that a client could know.
  if (!game || !applied || typeof body.moves === "string" || applied < body.moves?.length) return null;
  const isLatest = game.version === body.version + applied;
  // The server does not store its advice, and a second hint costs the player nothing more.
  if (route === "hint") return isLatest ? send(connection, game.id, route, { version: game.version }, options) : null;
  if (route !== "moves" && route !== "autoplay") return game;
  const query = { after: game.version - 1, limit: 1 };
  const [last] = (await connection.request("GET", `/v1/games/${game.id}/history`, { ...options, query })).items;
  // At a table, other seats' moves can have come before this one.
  const isOwn = isLatest || (game.players.length > 1 && last.type === "move" && last.seat === game.you && last.by === "player");
  return { ...game, applied, events: isOwn ? last.events : [], ...(route === "moves" && { rejected: null }) };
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
    if (!(error instanceof TurnkeepError && error.mayHaveApplied && error.problem)) throw error;
    const answer = await lostAnswer(connection, error.problem, route, body, options).catch(() => null);
    options.signal?.throwIfAborted();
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

/** @type {typeof moveMany} Sends as many moves as fit into one request, and retries those that fail for now. */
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
    if (error.mayHaveApplied) { for (const index of open) inDoubt.add(index); }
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
      const game = inDoubt.has(index) && item.error?.already_applied && item.error.game;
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
const moveResultOf = ({ id, version, status, outcome, score, state, legal_moves }) => ({ game: id, version, status, outcome, score, state,
  legal_moves });
