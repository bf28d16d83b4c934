// Where the visitor stands at each of their tables. It is kept in the browser's storage, so that what one tab learns, all know.

import { me } from "../lib/api.js";
import { untilSeen } from "../lib/dom.js";
import { keysStartingWith, load, remove, save } from "../lib/storage.js";
import { hasRetired, isTable } from "../lib/unfinished.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @typedef {"turn" | "waiting" | "result" | "seen"} Standing A table that is over has a `result` until the visitor has `seen` it. */

const PREFIX = "table.";
const ownPrefix = () => `${PREFIX}${me()?.id}.`;

/** @type {(...standings: Standing[]) => string[]} The ids of the visitor's tables with one of these standings. */
export function tablesWith(...standings) {
  const prefix = ownPrefix();
  return keysStartingWith(prefix).filter((key) => standings.includes(load(key)?.standing)).map((key) => key.slice(prefix.length)).sort();
}

const summary = () => JSON.stringify([me()?.token, tablesWith("turn"), tablesWith("waiting"), tablesWith("result")]);
let lastSummary = summary();
let change = new AbortController();

function announce() {
  const [before, signalled] = [lastSummary, change];
  lastSummary = summary();
  if (lastSummary === before) return;
  change = new AbortController();
  signalled.abort();
}

for (const event of ["playerchange", "storage", "pageshow"]) addEventListener(event, announce);

/** Gives a signal that is aborted when a standing, or the visitor's player, next changes. */
export const nextChange = () => change.signal;

/** @type {(game: Game) => Standing} */
export function standingAt(game) {
  // A table that closed before its game began has no result.
  if (game.status === "finished" || hasRetired(game)) return game.state === null ? "seen" : "result";
  return game.status === "active" && game.turns.includes(Number(game.you)) ? "turn" : "waiting";
}

/**
 * Records where the visitor stands in a game, unless a later version is known.
 * @param {Game} game
 * @param {Standing} [standing]
 */
export function noteTable(game, standing = standingAt(game)) {
  const key = ownPrefix() + game.id;
  const known = load(key);
  const isOver = standing === "result" || standing === "seen";
  if (known?.version > game.version || (isOver && (!known || known.standing === "seen"))) return;
  if (game.you === null || game.players[game.you].id !== me()?.id) return forgetTable(game.id);
  if (!isTable(game) && !known) return;
  save(key, { version: game.version, standing });
  announce();
}

/** @param {Game} game A game that this page shows. Its result counts as seen once the tab is in sight. */
export async function noteShown(game) {
  noteTable(game);
  if (standingAt(game) !== "result") return;
  await untilSeen();
  noteTable(game, "seen");
}

/** @param {string} id */
export function forgetTable(id) {
  remove(ownPrefix() + id);
  announce();
}

/** Drops other players' tables, and seen results, which are kept for a while only so that a late answer cannot bring them back. */
export function forgetOldTables() {
  for (const key of keysStartingWith(PREFIX)) {
    const standing = load(key)?.standing;
    if (!key.startsWith(ownPrefix()) || standing === "seen") remove(key);
    // The version goes too, since a site that is restored from a backup has earlier ones.
    else save(key, { standing });
  }
}
