// Keeps a player's page up with what happens elsewhere: opponents' moves, the clock, and their own other devices.

import { follow } from "../lib/api.js";
import { kind } from "../table/kind.js";
import { wasTimeout } from "./timeouts.js";

/**
 * Rejects if the game is gone, or the token is.
 * @param {import("./session.js").Session} session
 */
export async function followGame(session) {
  const { id, version: after } = session.game;
  for await (const game of follow(id, { after, onConnection: (isUp) => session.noteStream(isUp) })) {
    // Each move of an opponent is seen to its end, however soon the next one follows.
    if (!kind.isSolo) await session.animation;
    session.accept(game, await wasTimeout(session.game, game));
  }
}
