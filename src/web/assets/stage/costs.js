// What a player stands to lose, for the questions that come before it.

import { counted } from "../lib/words.js";
import { isPairing, kind } from "../table/kind.js";
import { fetchLog } from "./entries.js";
import { words } from "./script.js";
/** @import { Game } from "../turnkeep/index.js" */

/**
 * Describes how far a game has come, as in "40 moves and 312 points".
 * @param {Game} game
 */
function progress({ move_count, score }) {
  return counted(move_count, "move") + (score && !kind.hasLevels ? ` and ${counted(score, "point")}` : "");
}

/** @param {Game} game */
export function hasProgress({ status, move_count, can_redo }) {
  return status === "active" && (move_count > 0 || can_redo);
}

/** @param {Game} game */
export function costOfRestarting(game) {
  return `This takes back your ${progress(game)}. ${words.redo} can bring them back, until you make a new move.`;
}

/** @param {Game} game */
export function costOfNewGame(game) {
  return game.move_count > 0
    ? `This resigns the game that you are playing, after ${progress(game)}.`
    : "This resigns the game that you are playing, with the moves that you took back.";
}

/** @param {Game} game A table's game, in which a player who has made no move is not rated. */
async function costInRating(game) {
  if (game.leaderboards.length === 0) return "";
  const log = game.move_count > 0 ? await fetchLog(game).catch(() => null) : [];
  const hasMoved = log?.some(({ type, seat, by }) => type === "move" && seat === game.you && by === "player") ?? true;
  return hasMoved ? " If the game is rated, it counts as a loss." : " You have made no move, so your rating stays.";
}

/** @param {Game} game */
export async function costOfResigning(game) {
  if (isPairing(game)) return "This gives the game and its 2 points to your opponent. You go on with your other games.";
  if (game.contest) return `This ends the game after ${progress(game)}, and you cannot play this deal again.`;
  if (kind.isSolo) return `This ends the game after ${progress(game)}, and cannot be undone.`;
  const others = game.players.filter(({ seat, retired }) => seat !== game.you && !retired);
  const playsOn = kind.playsOn && others.length > 1 && others.some(({ server_bot }) => !server_bot);
  const place = others.length + 1 < game.players.length ? "behind all who stay" : "last";
  const effect = playsOn
    ? `The others play on without you, and you come ${place}. You can watch on.`
    : `This ends the game for everyone, and puts you ${place}.`;
  return effect + (await costInRating(game));
}

/** @param {string} help The name of the help, as on its button. */
export function costOfHelp(help) {
  return kind.hasLevels
    ? `${help} takes this game off the leaderboard. You can play the level again later for a rank.`
    : `${help} takes this game off the main leaderboard for good. It is then ranked among games with help.`;
}
