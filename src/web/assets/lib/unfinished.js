// The games that the visitor can come back to.

import { call, me } from "./api.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @type {(game: Game) => boolean} Whether the viewer has left a game that the others play on. */
export const hasRetired = ({ players, you }) => you !== null && players[you].retired;

/** @type {(game: Game) => boolean} Whether a game is one for several players. */
export const isTable = ({ status, players }) => status === "waiting" || players.length > 1;

/**
 * Fetches the visitor's games in play and then those that wait for players, each newest first.
 * @param {Record<string, string>} [filter] More of the list's query, such as `kind`.
 */
export async function unfinishedGames(filter = {}) {
  const player = me()?.id;
  if (!player) return [];
  const lists = await Promise.all(
    ["active", "waiting"].map((status) => call("GET", `/v1/games?${new URLSearchParams({ ...filter, status, player, limit: "100" })}`)),
  );
  // The token may just have been refused.
  return lists.flatMap(({ items }) => items).filter((game) => game.you !== null && !hasRetired(game));
}
