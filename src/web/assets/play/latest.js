// Keeps the line on a table's last move up to date.

import { allItems } from "../lib/api.js";
import { isolated } from "../lib/dom.js";
import { series } from "../lib/words.js";
import { describeEntry } from "../stage/entries.js";
/** @import { Game } from "../turnkeep/index.js" */

/**
 * Gives a function to call with each game that is shown. A move by the clock is told until that seat moves by itself.
 * @param {HTMLElement} line
 * @param {Game} first
 */
export function tellLatest(line, first) {
  /** @type {Set<number | null | undefined>} */
  const late = new Set();
  let told = Math.max(first.version - first.players.length, 0);
  let telling = Promise.resolve();
  let newest = first;

  /** @param {Game} game */
  async function tell(game) {
    if (game !== newest || game.version <= told) return;
    const entries = (await allItems(`/v1/games/${game.id}/history`, { after: told })).filter(({ version }) => version <= game.version);
    told = game.version;
    for (const { type, seat, by } of entries) late[type === "move" && by === "timeout" ? "add" : "delete"](seat);
    const names = game.players.filter(({ seat }) => late.has(seat)).map(({ seat, name }) => (seat === game.you ? "you" : isolated(name)));
    const last = entries[entries.length - 1];
    line.replaceChildren(last.type === "join" ? "" : describeEntry(game, last));
    if (names.length > 0 && game.status === "active") {
      line.append(document.createElement("br"), `Time ran out, so the clock moved for ${series(names)}.`);
    }
  }

  return (/** @type {Game} */ game) => {
    newest = game;
    // The board is whole without the line, and the next version catches up.
    if (game.state !== null) telling = telling.then(() => tell(game)).catch(() => line.replaceChildren());
  };
}
