// The visitor's player as the server has it, which another device or the admin may have changed.

import { call, me, setMe } from "../lib/api.js";
import { isRefusal } from "../lib/problem.js";
import { load, save } from "../lib/storage.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** @type {Promise<Schemas["Account"] | null> | null} */
let refreshing = null;

/** @param {{name: string}} player */
export function hasChosenName({ name }) {
  return !name.startsWith("guest-");
}

export function isSignedIn() {
  const player = me();
  return player !== null && load("signed-in") === player.id;
}

/**
 * Makes this browser play as a session's player.
 * @param {{player: Schemas["Account"], token: string}} session
 */
export function adopt({ player: { id, name, signed_in }, token }) {
  save("signed-in", signed_in ? id : null);
  setMe({ id, name, token });
}

async function fetchProfile() {
  const known = me();
  if (!known) return null;
  try {
    const player = await call("GET", "/v1/players/me");
    const isOvertaken = me()?.token !== known.token || me()?.name !== known.name;
    if (!isOvertaken && (player.name !== known.name || player.signed_in !== isSignedIn())) adopt({ player, token: known.token });
    return player;
  } catch (error) {
    if (isRefusal(error, "unauthorized")) return null;
    throw error;
  }
}

/** Fetches the visitor's profile, and updates the browser's copy. Gives null without a token that works. */
export function refreshProfile() {
  refreshing ??= fetchProfile().finally(() => (refreshing = null));
  return refreshing;
}
