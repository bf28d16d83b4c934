// Keeps the standings up with the server. One tab does so for the whole browser, and only while the visitor has a table.

import { allItems, client, me } from "../lib/api.js";
import { aborted, pause } from "../lib/dom.js";
import { isRefusal, problemOf } from "../lib/problem.js";
import { Share } from "../lib/share.js";
import { load, remove, save } from "../lib/storage.js";
import { unfinishedGames } from "../lib/unfinished.js";
import { sleep } from "../turnkeep/retry.js";
import { forgetOldTables, forgetTable, nextChange, noteTable, tablesWith } from "./standings.js";
/** @import { Game } from "../turnkeep/index.js" */

const WAIT_SECONDS = 50;
/** The pause between two looks while a turn is due, since the server then does not wait. */
const POLL_MS = 4000;
/** The pause while a turn is due at every table, so that no further one is expected, and after a failure. */
const SLOW_POLL_MS = 15_000;
const LEAST_PAUSE_MS = 500;
/** How often the visitor's games are listed. The turns alone tell neither of a finish nor of a seat taken on another device. */
const LIST_AGAIN_MS = 5 * 60_000;

/**
 * Fetches a table, and records where the visitor stands there. Null if the server refuses it, which must not hold up the other tables.
 * @param {string} id
 */
export async function lookAtTable(id) {
  try {
    const game = await client.game(id);
    noteTable(game);
    return game;
  } catch (error) {
    if (!problemOf(error)) throw error;
    if (isRefusal(error, "not_found")) forgetTable(id);
    return null;
  }
}

/**
 * Records some games, and looks up the tables that were expected among them and are not. Gives all that it has seen.
 * @param {Game[]} games
 * @param {string[]} expected
 */
async function noteAll(games, expected) {
  for (const game of games) noteTable(game);
  const missing = [];
  // One at a time, so that they leave the other tabs their connections.
  for (const id of expected) if (!games.some((game) => game.id === id)) missing.push(await lookAtTable(id));
  return [...games, ...missing.filter((game) => game !== null)];
}

/** Fetches the visitor's unfinished games and the tables that have ended since, and records where they stand. */
export async function listGames() {
  const player = me()?.id;
  const games = await noteAll(await unfinishedGames(), tablesWith("turn", "waiting"));
  save("tables-listed", { player, at: Date.now() });
  return games;
}

async function listIfDue() {
  const listed = load("tables-listed");
  if (listed?.player === me()?.id && Math.abs(Date.now() - listed?.at) < LIST_AGAIN_MS) return;
  forgetOldTables();
  if (me()) await listGames();
  else remove("tables-listed");
}

/**
 * Asks for the visitor's turns once, and gives the time to let pass before the next look.
 * @param {AbortSignal} signal
 */
async function lookAtTurns(signal) {
  await listIfDue();
  const due = tablesWith("turn");
  const turns = await allItems("/v1/players/me/turns", { wait: due.length > 0 ? 0 : WAIT_SECONDS }, { signal });
  await noteAll(turns, due);
  if (turns.length === 0) return 0;
  return tablesWith("waiting").length > 0 ? POLL_MS : SLOW_POLL_MS;
}

const hasTables = () => tablesWith("turn", "waiting").length > 0;

/** @param {Share} share */
async function watchWhileSeated(share) {
  while (hasTables()) {
    const round = new AbortController();
    // A wait from before the network changed is dead, and does not know it yet.
    addEventListener("online", () => round.abort(), { signal: round.signal });
    // A change may be a new player, the last table's end, or a move after which the server can wait again.
    const signal = AbortSignal.any([round.signal, share.changed, nextChange()]);
    if (share.isHeld) {
      const rest = await lookAtTurns(signal).catch(() => SLOW_POLL_MS);
      await Promise.all([sleep(rest, signal), pause(LEAST_PAUSE_MS)]);
    } else await aborted(signal);
    round.abort();
  }
}

export async function watchTables() {
  // The page is whole without the count, so a failure is not worth an alert.
  await listIfDue().catch(() => {});
  for (;;) {
    while (!hasTables()) await aborted(nextChange());
    const share = new Share("turns", { holders: 1, whileHidden: true });
    await watchWhileSeated(share);
    share.close();
  }
}
