// Tells a move that the turn clock made from a player's own.

import { call } from "../lib/api.js";
/** @import { Game } from "../turnkeep/index.js" */

/**
 * Whether the turn clock made a game's last move. The history is asked only about a move that came after the deadline.
 * @param {Game} before
 * @param {Game} game
 */
export async function wasTimeout(before, game) {
  if (game.version !== before.version + 1 || !before.turn_deadline) return false;
  if (Date.parse(game.updated_at) < Date.parse(before.turn_deadline)) return false;
  const history = await call("GET", `/v1/games/${game.id}/history?after=${before.version}&limit=1`).catch(() => null);
  return history?.items[0]?.type === "move" && history.items[0].by === "timeout";
}
