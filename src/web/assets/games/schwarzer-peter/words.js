// What happens at the table, in sentences.

import { isolated } from "../../lib/dom.js";
import { cardName, pairName } from "./cards.js";
/** @import { Game } from "../../turnkeep/index.js" */

/**
 * @param {Game} game
 * @param {number} seat
 * @param {string} you The word for the reader's own seat.
 */
function who(game, seat, you) {
  return seat === game.you ? you : isolated(game.players[seat].name);
}

/**
 * @param {Game} game
 * @param {boolean} canDraw
 */
export function situation(game, canDraw) {
  const { loser, draw_from: from } = game.state;
  if (game.outcome === "completed") return `${who(game, loser, "You")} ended up with Peter!`;
  if (game.outcome === "resigned") return `${who(game, loser, "You")} resigned.`;
  if (game.turn === null) return "The game was abandoned.";
  if (canDraw) return `Your turn: take a card from ${who(game, from, "you")}.`;
  return `${who(game, game.turn, "You")} ${game.turn === game.you ? "draw" : "draws"} from ${who(game, from, "you")}.`;
}

/**
 * @param {Game} game The game after the draw.
 * @param {{seat: number, from: number, card: string | null}} draw
 * @param {{cards: string[]} | undefined} pair
 * @param {boolean} timedOut
 */
export function story(game, { seat, from, card }, pair, timedOut) {
  const drawer = timedOut ? `${who(game, seat, "You")} ran out of time, so the clock` : who(game, seat, "You");
  const drew = `${drawer} drew ${card ? cardName(card) : "a card"} from ${who(game, from, "you")}`;
  const leavers = [from, seat]
    .filter((seat) => game.state.hand_sizes[seat] === 0)
    .map((seat) => ` ${who(game, seat, "You")} ${seat === game.you ? "are" : "is"} out, and safe.`);
  return `${drew}${pair ? ` and laid down ${pairName(pair.cards)}` : ""}.${leavers.join("")}`;
}
