// Following a game, within the connections that a browser can spare.

import { LONGEST_WAIT_MS, sleep } from "../turnkeep/retry.js";
import { client } from "./api.js";
import { untilSeen } from "./dom.js";
import { seatHost } from "./frame.js";
import { Share } from "./share.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @typedef {{after: number, onConnection: (isUp: boolean) => void}} FollowOptions */

/** How many tabs hold a stream. With the one wait for turns, that leaves two connections of the six for all else. */
const MOST_STREAMS = 3;
const POLL_MS = 2000;

/**
 * Yields what the game's stream would, but opens that only for as long as it takes to catch up.
 * @param {string} id
 * @param {FollowOptions & {signal: AbortSignal}} options
 * @returns {AsyncGenerator<Game>}
 */
async function* poll(id, { after, onConnection, signal }) {
  const patient = { signal, retries: Infinity, longestWaitMs: LONGEST_WAIT_MS, onRetry: () => onConnection(false) };
  try {
    for (;;) {
      const { version, status } = await client.game(id, {}, patient);
      onConnection(true);
      const missed = [];
      for await (const game of version > after ? client.follow(id, { after, onConnection, signal }) : []) {
        missed.push(game);
        after = game.version;
        if (after >= version) break;
      }
      yield* missed;
      if (status === "finished") return;
      await sleep(POLL_MS, signal);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/**
 * Yields each version of a game up to its finish, and reconnects by itself.
 * A tab that is out of sight asks for nothing, and catches up later. Of those in sight, the last used have a stream, and the rest poll.
 * @param {string} id
 * @param {FollowOptions} options
 * @returns {AsyncGenerator<Game>}
 */
export async function* follow(id, { after, onConnection }) {
  while (seatHost) {
    const { version, status } = await seatHost.waitForChange(id, after);
    while (after < version) yield await client.game(id, { version: ++after });
    if (status === "finished") return;
  }
  const share = new Share("streams", { holders: MOST_STREAMS, whileHidden: false });
  try {
    for (;;) {
      await untilSeen();
      const stream = new AbortController();
      const { signal } = stream;
      const restart = () => stream.abort();
      share.changed.addEventListener("abort", restart, { signal });
      document.addEventListener("visibilitychange", restart, { signal });
      // A stream from before the network changed is dead, and does not know it yet.
      addEventListener("online", restart, { signal });
      for await (const game of (share.isHeld ? client.follow : poll)(id, { after, onConnection, signal })) {
        after = game.version;
        yield game;
      }
      if (!signal.aborted) return;
    }
  } finally {
    share.close();
  }
}
