// Taking a seat in a game for several: in a room, with whoever else is looking, or among bots.

import { call, client } from "../lib/api.js";
import { isRefusal } from "../lib/problem.js";
import { kind } from "./kind.js";
/** @import { Game, GameSession } from "../turnkeep/index.js" */

/** How often the page renews its seat at a matched table, which lapses after 60 seconds. */
const ASK_AGAIN_MS = 20_000;

/**
 * @param {string} room
 * @returns {Promise<Game | undefined>} The room's newest game, if it has had one.
 */
export async function lastTableIn(room) {
  const { items } = await call("GET", `/v1/games?${new URLSearchParams({ room, limit: "1" })}`);
  return items[0];
}

/**
 * Follows a finished game's rematches.
 * @param {Game} game
 * @returns {Promise<{last: Game, next?: Game}>} The last that was played out with the visitor, and the one after it, if that is unfinished.
 */
export async function followRematches(game) {
  const next = await call("GET", `/v1/games/${game.id}/rematch?optional=true`);
  if (next && next.status !== "finished") return { last: game, next };
  return next && next.state !== null && next.you !== null ? followRematches(next) : { last: game };
}

/**
 * Joins a room. The options count only for the first player in it.
 * @param {string} room
 * @param {object} options
 */
export function joinRoom(room, options) {
  return client.joinRoom(room, { kind: kind.id, options }).catch((error) => {
    if (!isRefusal(error, "room_mismatch")) throw error;
    return client.joinRoom(room, { kind: kind.id });
  });
}

/** @param {Game} game A game that waits for players. */
export async function fillWithBots(game) {
  try {
    while (game.status === "waiting") game = await client.addBot(game);
  } catch {
    // The seat is taken by now, and the waiting room offers "Add a bot".
  }
  return game;
}

/**
 * Keeps the player's seat at a matched table, or a round robin's, while it waits.
 * @param {GameSession} session
 * @param {(game: Game) => void} onMoved Called if the server has seated the player at another table.
 */
export function keepAskingForMatch(session, onMoved) {
  const isLooking = () => session.game.seating === "match" && session.game.status === "waiting" && session.game.you !== null;

  async function ask() {
    // A tab that is out of sight has no stream, and asking after its game has come and gone would take a new seat.
    if (document.hidden) session.receive(await call("GET", `/v1/games/${session.game.id}`).catch(() => session.game));
    if (!isLooking()) return;
    const signal = AbortSignal.timeout(ASK_AGAIN_MS / 2);
    const { contest, options } = session.game;
    const asking = contest ? client.enterContest(contest.id, {}, { signal }) : client.match({ kind: kind.id, options }, { signal });
    // The stream reports a lost connection or a contest's close, and the next attempt may still be in time.
    const game = await asking.catch(() => session.game);
    if (game.id !== session.game.id) onMoved(game);
  }

  /** Renews the seat through the session's queue, so that a request never overtakes Leave and takes a new seat. */
  function repeat() {
    if (!isLooking()) return;
    session.enqueue(ask);
    setTimeout(repeat, ASK_AGAIN_MS);
  }

  repeat();
}
