// The public API, as the visitor's player.

import { sitePath } from "./address.js";
import { pause } from "./dom.js";
import { noteServerTime } from "./server-time.js";
import { keep, recall } from "./storage.js";

const LONGEST_RETRY_SECONDS = 3;

/** @typedef {{id: string, name: string, token: string}} Me */

/** A refusal by the server. Any other error of `call` means that no answer came. */
export class Problem extends Error {
  /** @param {{status: number, code: string, detail: string, [field: string]: any}} document */
  constructor(document) {
    super(document.detail);
    this.document = document;
    this.status = document.status;
    this.code = document.code;
  }
}

/** @returns {Me | null} The player whose token this browser has. */
export function me() {
  return recall("me");
}

/** @param {Me | null} player */
export function setMe(player) {
  keep("me", player);
  dispatchEvent(new Event("playerchange"));
}

/**
 * @param {string} path
 * @param {RequestInit} request
 * @param {string | undefined} token
 * @param {number} [retries]
 * @returns {Promise<Response>}
 */
async function send(path, request, token, retries = 2) {
  const response = await fetch(sitePath(path), { ...request, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  noteServerTime(response);
  if (response.ok) return response;
  // A large game costs much, and after a 429 nothing has changed, so a short debt is waited out.
  const seconds = Number(response.headers.get("Retry-After"));
  if (response.status === 429 && retries > 0 && seconds <= LONGEST_RETRY_SECONDS) {
    await pause(seconds * 1000);
    return send(path, request, token, retries - 1);
  }
  // The player has left, or the token was replaced on another device. A refused sign-in says nothing about the token.
  if (response.status === 401 && token && token === me()?.token && path !== "/v1/sessions") setMe(null);
  // A proxy's error page is no JSON, and so counts as no answer.
  throw new Problem(await response.json());
}

/**
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {object} [body] A file is sent as it is, and anything else as JSON.
 * @param {{signal?: AbortSignal, token?: string}} [extras]
 * @returns {Promise<any>}
 */
export async function call(method, path, body, { signal, token = me()?.token } = {}) {
  const request = { method, signal, body: body instanceof Blob ? body : JSON.stringify(body) };
  try {
    const response = await send(path, request, token);
    return response.status === 204 ? null : await response.json();
  } catch (error) {
    const canReadAsVisitor = method === "GET" && token && !me() && !path.endsWith("/me");
    if (error instanceof Problem && error.status === 401 && canReadAsVisitor) return call(method, path, body, { signal });
    throw error;
  }
}

/**
 * The visitor's player, who is made or renamed if need be.
 * @param {string} [name]
 * @returns {Promise<Me>}
 */
export async function ensurePlayer(name) {
  // The name comes second, so that a lost answer cannot leave it with a player whose token nobody has.
  if (!me()) setMe(await call("POST", "/v1/players", {}).then(({ id, name, token }) => ({ id, name, token })));
  const known = /** @type {Me} */ (me());
  if (!name || name === known.name) return known;
  const player = { ...known, name: (await call("PATCH", "/v1/players/me", { name })).name };
  setMe(player);
  return player;
}

/**
 * Does something as the visitor's player under a name, which is taken back if it fails.
 * The name comes first so that the other players see it, and a name that is taken stops the rest.
 * @template T
 * @param {string | undefined} name
 * @param {() => Promise<T>} attempt
 */
export async function underName(name, attempt) {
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

/**
 * Yields each version of a game after `after`, up to its finish, and reconnects by itself.
 * It reads the stream with `fetch`, since `EventSource` cannot send a token.
 * @param {string} id
 * @param {number} after
 * @param {{signal?: AbortSignal, onConnection?: (isUp: boolean) => void}} [extras]
 * @returns {AsyncGenerator<import("./types.js").Game>}
 */
export async function* follow(id, after, { signal, onConnection } = {}) {
  while (!signal?.aborted) {
    try {
      const response = await send(`/v1/games/${id}/events?after=${after}`, { signal }, me()?.token);
      onConnection?.(true);
      if (response.status === 204 || !response.body) return;
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let unfinished = "";
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        const lines = (unfinished + piece.value).split("\n");
        unfinished = lines.pop() ?? "";
        for (const line of lines.filter((line) => line.startsWith("data: "))) {
          const game = JSON.parse(line.slice("data: ".length));
          after = game.version;
          yield game;
          if (game.status === "finished") return;
        }
      }
    } catch {
      if (!signal?.aborted) onConnection?.(false);
    }
    await pause(1000);
  }
}

/**
 * Words for the visitor about any error of `call`.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof Problem)) return "The server cannot be reached. Check your connection, and try again.";
  return `${error.message[0].toUpperCase()}${error.message.slice(1)}.`;
}
