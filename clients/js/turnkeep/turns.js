// Playing a turn, and all of a player's turns at any number of tables.

import { isRefusal } from "./error.js";
/** @import { Client } from "./client.js" */
/** @import { CallOptions } from "./connection.js" */
/** @import { Game } from "./types.js" */

/** @typedef {string | {move: string, note?: string} | {resign: true}} Choice */
/** @typedef {(game: Game) => Choice | Promise<Choice>} Choose */

/** How long one request waits for a turn. Gateways often cut an answer off after 60 seconds. */
const WAIT_SECONDS = 30;

/**
 * Plays one choice, and gives the game as it then stands, also if the clock or the close came first.
 * @type {(client: Client, game: Game, choice: Choice, options: CallOptions) => Promise<Game>}
 */
export async function playTurn(client, game, choice, options) {
  const { move, note, resign } = Object(typeof choice === "string" ? { move: choice } : choice);
  if (!resign && typeof move !== "string") throw new TypeError("`choose` must give a move, {move, note} or {resign: true}");
  try {
    return await (resign ? client.resign(game, options) : client.move(game, move, { ...options, note }));
  } catch (error) {
    // The storage limit refuses only the note.
    if (note && isRefusal(error, "rate_limited")) return playTurn(client, game, move, options);
    if (!isRefusal(error, "version_conflict", "game_finished")) throw error;
    return client.game(game.id, {}, options);
  }
}

/**
 * Plays your turns at all your tables, from the nearest deadline on, and yields each game after its move.
 * It waits for turns and for the server until the caller leaves the loop, or no turn has come for `idleSeconds`.
 * @param {Client} client
 * @param {Choose} choose
 * @param {CallOptions & {idleSeconds?: number}} [options]
 * @returns {AsyncGenerator<Game>}
 */
export async function* playTurns(client, choose, { idleSeconds = Infinity, ...options } = {}) {
  const patient = { retries: Infinity, ...options };
  let lastTurn = performance.now();
  const secondsLeft = () => Math.max(idleSeconds - (performance.now() - lastTurn) / 1000, 0);
  for (;;) {
    let wasOnTurn = false;
    for await (const game of client.turns({ wait: Math.min(secondsLeft(), WAIT_SECONDS) }, patient)) {
      const played = await playTurn(client, game, await choose(game), patient).catch((error) => {
        // The admin has deleted the game, which must not cost the others.
        if (!isRefusal(error, "not_found")) throw error;
      });
      if (played) yield played;
      [wasOnTurn, lastTurn] = [true, performance.now()];
    }
    if (!wasOnTurn && secondsLeft() === 0) return;
  }
}
