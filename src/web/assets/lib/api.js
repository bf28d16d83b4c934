// The client library, as the visitor's player.

import { refusal } from "../turnkeep/error.js";
import { Client } from "../turnkeep/index.js";
import { sitePath } from "./address.js";
import { noteServerTime } from "./server-time.js";
import { load, save } from "./storage.js";
/** @import { Method, RequestOptions } from "../turnkeep/connection.js" */
/** @import { Query } from "../turnkeep/index.js" */
/** @import { Answer, Item } from "./routes.js" */

/** @typedef {{id: string, name: string, token: string}} Me */

/** The wait for a write's answer, which is long enough for a search, an upload or an admin's purge. */
const SLOWEST_WRITE_MS = 150_000;

/** Whether the server has accepted the visitor's token on this page, which may then show what is that player's. */
let wasTokenAccepted = false;

/** Whether the visitor's player has been signed out since this page loaded. */
export const isSignedOut = () => wasTokenAccepted && !me();

/** @returns {Me | null} The player whose token this browser has. */
export function me() {
  return load("me");
}

/** @param {Me | null} player */
export function setMe(player) {
  save("me", player);
  dispatchEvent(new Event("playerchange"));
}

class PageClient extends Client {
  /** @type {(path: string, options: RequestOptions, answer: Promise<unknown>) => void} Called as each request sets out. */
  onRequest = () => {};

  /**
   * @param {Method} method
   * @param {string} path
   * @param {RequestOptions} [options]
   */
  request(method, path, options = {}) {
    const answer = super.request(method, path, options);
    this.onRequest(path, options, answer);
    return answer;
  }
}

// Someone is waiting for the answer, so this client gives up sooner than a program would.
export const client = new PageClient(location.origin + sitePath("/"), {
  token: () => me()?.token,
  retries: 2,
  longestWaitMs: 3000,
  onResponse(response, token) {
    noteServerTime(response);
    if (response.ok && token && token === me()?.token) wasTokenAccepted = true;
    // The player has left, or the token was replaced on another device. A refused sign-in says nothing about the token.
    if (response.status === 401 && token && token === me()?.token && !response.url.endsWith("/v1/sessions")) setMe(null);
  },
});

/**
 * Calls a route of the API. A file is sent as it is, and any other body as JSON.
 * @type {<M extends Method, P extends string>(method: M, path: P, body?: object, options?: RequestOptions) => Promise<Answer<M, P>>}
 */
export const call = async (method, path, body, options = {}) => {
  const hadPlayer = me() !== null;
  try {
    return await client.request(method, path, { timeoutMs: method === "GET" ? undefined : SLOWEST_WRITE_MS, ...options, body });
  } catch (error) {
    // Only a refused token makes the player vanish during a call.
    if (method !== "GET" || !hadPlayer || me() || path.startsWith("/v1/players/me")) throw error;
    return client.request(method, path, { ...options, token: null });
  }
};

/** @type {<P extends string>(path: P, query?: Query, options?: RequestOptions) => Promise<Item<P>[]>} Fetches every page of a list. */
export const allItems = async (path, query, options) => {
  const items = [];
  for await (const item of client.list(path, { limit: 1000, ...query }, options)) items.push(item);
  return items;
};

/** @type {Promise<void> | null} The sign-up under way, which is shared so that two callers at once do not make two players. */
let signingUp = null;

/** Makes a player for a visitor who has none. */
export async function signUp() {
  if (me()) return;
  await (signingUp ??= client.createPlayer().then(({ id, name, token }) => setMe({ id, name, token })).finally(() => (signingUp = null)));
}

/**
 * Gives the visitor's player, who is made or renamed if need be. It throws if the player was signed out under this page.
 * @param {string} [name]
 * @returns {Promise<Me>}
 */
export async function ensurePlayer(name) {
  if (isSignedOut()) throw refusal(401, "unauthorized", "this device has been signed out");
  // The name comes second, so that a lost answer cannot leave it with a player whose token nobody has.
  await signUp();
  const known = /** @type {Me} */ (me());
  if (!name || name === known.name) return known;
  const player = { ...known, name: (await client.rename(name)).name };
  setMe(player);
  return player;
}

/**
 * Runs an attempt as the visitor's player under a name, and restores the former name if it fails.
 * The name comes first so that the other players see it, and a name that is taken stops the rest.
 * @template T
 * @param {string | undefined} name
 * @param {() => Promise<T>} attempt
 */
export async function withPlayerName(name, attempt) {
  const former = me()?.name;
  await ensurePlayer(name);
  try {
    return await attempt();
  } catch (error) {
    // The attempt's error is the one to show.
    if (me()) await ensurePlayer(former).catch(() => {});
    throw error;
  }
}
