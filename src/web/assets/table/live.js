// Keeps a player's page up with what happens elsewhere: opponents' moves, the clock, and their own other devices.

import { follow } from "../lib/api.js";
import { kind } from "./kind.js";
import { wasTimeout } from "./timeouts.js";

/**
 * @param {import("./session.js").Session} session
 * @param {(error: unknown) => void} onRefused The game is gone, or the token is.
 */
export function followGame(session, onRefused) {
  let stream = new AbortController();

  /** @param {AbortSignal} signal */
  async function read(signal) {
    const { id, version: after } = session.game;
    for await (const game of follow(id, { after, signal, onConnection: (isUp) => session.noteStream(isUp) })) {
      // Each move of an opponent is seen to its end, however soon the next one follows.
      if (!kind.isSolo) await session.animation;
      session.accept(game, await wasTimeout(session.game, game));
    }
  }

  function reconnect() {
    stream.abort();
    // A browser has only six HTTP/1 connections to a site, so a tab that is out of sight gives up one that it can spare.
    if (session.game.status === "finished" || (document.hidden && kind.isSolo)) return;
    stream = new AbortController();
    read(stream.signal).catch(onRefused);
  }

  // A phone that has slept has a stream that is dead, and does not know it yet.
  document.addEventListener("visibilitychange", reconnect);
  addEventListener("online", reconnect);
  reconnect();
}
