// The loops that play for a bot: at all its tables, or through a whole contest. All progress is on the server, so either side can be restarted.

import { isRefusal } from "./error.js";
import { sleep } from "./retry.js";
/** @import { Client } from "./client.js" */
/** @import { CallOptions } from "./connection.js" */
/** @import { Game } from "./types.js" */

/** @typedef {string | {move: string, note?: string} | {resign: true}} Choice */
/** @typedef {(game: Game) => Choice | Promise<Choice>} Choose */

/** How long one request waits for a turn. Gateways often cut an answer off after 60 seconds. */
const WAIT_SECONDS = 30;
/** How often a waiting seat is renewed. It lapses after 60 seconds. */
const ASK_AGAIN_SECONDS = 20;
const UPCOMING_POLL_MS = 2000;

/**
 * Plays one choice, and gives the game as it then stands, also if the clock or the close came first.
 * @type {(client: Client, game: Game, choice: Choice, options: CallOptions) => Promise<Game>}
 */
async function playTurn(client, game, choice, options) {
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

/**
 * Waits until the player has a game that has begun. Null if there will be no more.
 * @type {(client: Client, id: string, options: CallOptions) => Promise<Game | null>}
 */
async function nextGame(client, id, options) {
  for (;;) {
    try {
      let game = await client.enterContest(id, {}, options);
      // Once every deal is played, `enterContest` gives the last one again.
      if (game.status === "finished" && game.contest?.deal) return null;
      if (game.status === "waiting") {
        game = await client.request("GET", `/v1/games/${game.id}`, { ...options, query: { after: game.version, wait: ASK_AGAIN_SECONDS } });
      }
      // A table that still waits, or was given up, has no state.
      if (game.status === "active" || game.state !== null) return game;
    } catch (error) {
      if (isRefusal(error, "no_deals_left")) return null;
      if (!isRefusal(error, "contest_not_open")) throw error;
      if ((await client.contest(id, options)).status === "closed") return null;
      await sleep(UPCOMING_POLL_MS, options.signal);
    }
  }
}

/** @type {(client: Client, game: Game, choose: Choose, options: CallOptions) => Promise<Game>} */
async function playGame(client, game, choose, options) {
  // The stream opens only when there is an opponent to wait for.
  const updates = client.follow(game.id, { ...options, after: game.version });
  try {
    while (game.status === "active") {
      if (game.you !== null && game.turns.includes(game.you)) {
        game = await playTurn(client, game, await choose(game), options);
      } else {
        const seen = (await updates.next()).value ?? (await client.game(game.id, {}, options));
        if (seen.version >= game.version) game = seen;
      }
    }
    return game;
  } finally {
    await updates.return(undefined);
  }
}

/**
 * Plays all your games of a contest of either format, and yields each as it finishes. It waits for the opening, opponents and the server.
 * @param {Client} client
 * @param {string} contest
 * @param {Choose} choose
 * @param {CallOptions} [options]
 * @returns {AsyncGenerator<Game>}
 */
export async function* playContest(client, contest, choose, options = {}) {
  // The id of a repeating contest stands for its current period, which must not change midway.
  const { id } = await client.contest(contest, options);
  const patient = { retries: Infinity, ...options };
  for (let game; (game = await nextGame(client, id, patient));) yield playGame(client, game, choose, patient);
}
