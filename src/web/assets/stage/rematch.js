// Tells the players of a finished game who has asked for another.

import { call } from "../lib/api.js";
import { isolated, pause } from "../lib/dom.js";
import { serverNow } from "../lib/server-time.js";
/** @import { Game } from "../turnkeep/index.js" */

const LOOK_AGAIN_MS = 3000;
/** How long after the finish the page keeps looking for a rematch. */
const LOOK_FOR_MS = 10 * 60_000;

/**
 * Fetches which of the other players wait at a game's rematch.
 * @param {Game} game
 * @param {Game["players"]} others
 */
async function waitingPlayers(game, others) {
  // A 404 would put an error in the browser's console each time.
  const rematch = await call("GET", `/v1/games/${game.id}/rematch?optional=true`);
  return rematch?.status === "waiting" ? others.filter((other) => rematch.players.some(({ id }) => id === other.id)) : [];
}

/**
 * @param {Game} game A finished game in which the visitor had a seat.
 * @param {HTMLElement} line
 */
export async function announceRematch(game, line) {
  const others = game.players.filter(({ id, seat }) => id !== null && seat !== game.you);
  if (others.length === 0) return;
  do {
    // "Play again" works without it, so a failure is not worth an alert.
    const waiting = document.hidden ? null : await waitingPlayers(game, others).catch(() => null);
    if (waiting) {
      const names = new Intl.ListFormat("en").format(waiting.map(({ name }) => isolated(name)));
      const text = names && `${names} ${waiting.length === 1 ? "wants" : "want"} to play again.`;
      if (line.textContent !== text) line.textContent = text;
    }
    await pause(LOOK_AGAIN_MS);
  } while (serverNow() - Date.parse(game.updated_at) < LOOK_FOR_MS);
}
