// A game's history in words: one entry, or who left the game and who was late in it.

import { client } from "../lib/api.js";
import { isolated } from "../lib/dom.js";
import { counted, duration, figure, series } from "../lib/words.js";
import { kind, nameOf } from "../table/kind.js";
import { guarded, script, words } from "./script.js";
/** @import { Game, HistoryEntry, Schemas } from "../turnkeep/index.js" */

/** @type {Record<string, string>} */
const MOVED_BY = { autoplay: " (autoplay)", timeout: " (out of time)" };

/** @type {(entry: {by: string}) => string} */
const howLeft = ({ by }) => (by === "timeout" ? "ran out of time" : "resigned");

/** @type {(game: Game, entry: HistoryEntry) => string} Describes the entry that led to a version of a game. */
export function describeEntry(game, entry) {
  const player = kind.isSolo ? undefined : game.players.find(({ seat }) => seat === entry.seat);
  const name = player && nameOf(game, player);
  const moves = entry.count === 1 ? "1 move" : `${figure(entry.count ?? "all")} moves`;
  const { move } = entry;
  const played = move ? guarded(() => script.describeMove(move)) : "secret";
  const how = player?.retired ? " (automatic)" : (MOVED_BY[entry.by] ?? "");
  /** @type {Record<HistoryEntry["type"], string>} */
  const labels = {
    move: `Move ${figure(game.move_count)}${player ? ` by ${nameOf(game, player, "you")}` : ""}${played && `: ${played}`}${how}`,
    undo: name ? `${name} took back ${moves}` : `${words.undo}: ${moves} taken back`,
    redo: `${words.redo}: ${moves} played again`,
    join: `${name} joined`,
    leave: "A seat was freed",
    assist: "Asked for a hint",
    resign: name ? `${name} ${howLeft(entry)}` : "Resigned",
    retire: `${name} ${howLeft(entry)}${game.status === "active" ? ", and the others play on" : ""}`,
    time_up: "Time is up",
    pause: `The server was away, so the clocks got ${duration(Math.ceil((entry.milliseconds ?? 0) / 1000))} back`,
    abandon: "Abandoned",
  };
  return labels[entry.type];
}

/** @type {(game: Game) => Promise<Schemas["Export"]["log"]>} Fetches a game's whole history, without its events. */
export const fetchLog = async ({ id }) => (await client.exportGame(id)).log;

/**
 * Says who resigned a table's game or ran out of time in it, and for whom the clock moved.
 * @param {Game} game
 */
export async function describeAbsences(game) {
  const log = await fetchLog(game);
  const left = log.filter(({ type }) => type === "resign" || type === "retire").map((entry) =>
    `${entry.seat === game.you ? "You" : isolated(game.players[entry.seat ?? 0].name)} ${howLeft(entry)}.`
  );
  const late = game.players.flatMap(({ seat, name }) => {
    const count = log.filter((entry) => entry.type === "move" && entry.by === "timeout" && entry.seat === seat).length;
    return count > 0 ? `${counted(count, "move")} for ${seat === game.you ? "you" : isolated(name)}` : [];
  });
  return [...left, ...(late.length > 0 ? [`The clock made ${series(late, Infinity)}.`] : [])].join(" ");
}
