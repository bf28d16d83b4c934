// One player's place at the table: their name, their hand and their pairs.

import { html } from "../../lib/dom.js";
import { nameOf } from "../../table/kind.js";
import { cardBack, cardFace, laidPair, PETER } from "./cards.js";
/** @import { Game } from "../../turnkeep/index.js" */

/**
 * @param {Game} game
 * @param {number} seat
 */
function compassPoint(game, seat) {
  const count = game.players.length;
  const points = count === 2 ? ["south", "north"] : ["south", "west", "north", "east"];
  return points[(seat - (game.you ?? 0) + count) % count];
}

/**
 * @param {Game} game
 * @param {number} seat
 * @returns {[look: string, label: string]}
 */
function standing(game, seat) {
  if (game.state.loser === seat) return ["loser", "Lost"];
  if (game.state.hand_sizes[seat] === 0 || game.state.loser !== null) return ["safe", "Safe"];
  return game.turn === seat ? ["on-turn", "To draw"] : ["", ""];
}

/**
 * @param {Game} game
 * @param {number} seat
 * @param {((index: number) => void) | null} take
 * @returns {HTMLElement[]}
 */
function cardsOf(game, seat, take) {
  const { hand, hand_sizes: sizes, loser } = game.state;
  if (game.outcome === "completed" && seat === loser) return [cardFace(PETER)];
  if (seat === game.you && hand) return hand.map(cardFace);
  return Array.from({ length: sizes[seat] }, (_, index) => {
    if (!take) return cardBack();
    const label = `Draw card ${index + 1} of ${sizes[seat]}`;
    const onclick = () => take(index);
    return html("button", { type: "button", class: "playing-card back", "aria-label": label, onclick });
  });
}

/**
 * @param {Game} game
 * @param {number} seat
 * @param {((index: number) => void) | null} take The action that draws a card, if this hand is on offer to the reader.
 */
export function drawSeat(game, seat, take) {
  const name = nameOf(game, game.players[seat]);
  const size = game.state.hand_sizes[seat];
  const [look, label] = standing(game, seat);
  const slots = cardsOf(game, seat, take).map((card) => html("span", { class: "slot" }, card));
  const hand = html("div", { class: "hand" }, ...slots, size === 0 && html("span", { class: "no-cards" }, "Out"));
  const pairs = html("div", { class: "laid-pairs" }, ...game.state.pairs[seat].map(laidPair));
  const plate = html("div", { class: "name-plate" }, html("bdi", { title: name }, name), label && html("b", {}, label));
  const summary = `${name}${seat === game.you && name !== "You" ? " (you)" : ""}, ${size} ${size === 1 ? "card" : "cards"}`;
  const classes = `seat ${compassPoint(game, seat)} ${look}`;
  const element = html("div", { class: classes, role: "group", "aria-label": summary }, plate, hand, pairs);
  return { element, hand, pairs };
}
