// The two streamed routes, each resumed where it broke off.

import { noAnswerError, problemError, TurnkeepError } from "./error.js";
import { Backoff, LONGEST_WAIT_MS } from "./retry.js";
/** @import { CallOptions, Connection } from "./connection.js" */
/** @import { Game, Query, Schemas } from "./types.js" */

/**
 * @typedef {object} FollowParts
 * @property {number} [after] The last version that you have. Without it, the first game is the one that stands.
 * @property {(isUp: boolean) => void} [onConnection] Called with true when the stream opens, and with false when it breaks.
 */
/** @typedef {CallOptions & FollowParts} FollowOptions */

/** How far a `Date` header may lag: it is cut to the second, and a server may reuse it for another. */
const DATE_SLACK_MS = 2000;

/**
 * @param {string} line
 * @param {Connection} connection
 */
function parseLine(line, { url }) {
  try {
    return JSON.parse(line);
  } catch {
    throw noAnswerError(url, "a line of the stream is no JSON");
  }
}

/**
 * @param {Connection} connection
 * @param {string} id
 * @param {FollowOptions} options
 * @returns {AsyncGenerator<Game>}
 */
export async function* follow(connection, id, { after, onConnection, ...options }) {
  const settings = { ...connection.defaults, retries: Infinity, longestWaitMs: LONGEST_WAIT_MS, ...options };
  const backoff = new Backoff(settings);
  const path = `/v1/games/${id}/events`;
  let hasSeenFinish = false;
  /** @type {CallOptions["onResponse"]} */
  const onResponse = (response, token) => {
    settings.onResponse?.(response, token);
    hasSeenFinish = response.status === 204;
    if (response.ok) onConnection?.(true);
  };
  try {
    for (;;) {
      try {
        for await (const line of connection.lines(path, "text/event-stream", { ...settings, onResponse, query: { after } })) {
          backoff.reset();
          if (!line.startsWith("data:")) continue;
          const game = parseLine(line.slice("data:".length), connection);
          after = game.version;
          yield game;
          if (game.status === "finished") return;
        }
        if (hasSeenFinish) return;
        throw noAnswerError(connection.url + path, "the stream ended before the game did");
      } catch (error) {
        if (error instanceof TurnkeepError && error.isTemporary) onConnection?.(false);
        await backoff.wait(error);
      }
    }
  } catch (error) {
    if (!settings.signal?.aborted) throw error;
  }
}

/**
 * @param {Connection} connection
 * @param {Query} filters
 * @param {CallOptions} options
 * @returns {AsyncGenerator<Schemas["Export"]>}
 */
export async function* exportGames(connection, filters, options) {
  const settings = { ...connection.defaults, ...options };
  const backoff = new Backoff(settings);
  const query = { ...filters };
  /** @type {CallOptions["onResponse"]} */
  const onResponse = (response, token) => {
    settings.onResponse?.(response, token);
    // Games that finish later are left out, or the download from a busy server would never end.
    const now = Date.parse(response.headers.get("Date") ?? "");
    if (response.ok && now) query.until ??= new Date(now + DATE_SLACK_MS).toISOString();
  };
  for (;;) {
    const { after } = query;
    try {
      for await (const line of connection.lines("/v1/exports", "application/x-ndjson", { ...settings, onResponse, query })) {
        const item = parseLine(line, connection);
        if (item.error) throw Object.assign(problemError(item.error), { gameId: item.game ?? undefined });
        query.after = item.id;
        backoff.reset();
        yield item;
      }
      // A gateway can turn a cut into a clean end, so only an answer with nothing left in it is the end.
      if (query.after === after) return;
    } catch (error) {
      await backoff.wait(error);
    }
  }
}
