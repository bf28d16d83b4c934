// Cards in the air. The table already shows where they land, so a flight can be cut short at any moment.

import { animate } from "../../lib/dom.js";
import { cardBack, cardFace, cardName } from "./cards.js";

/** @typedef {{hand: HTMLElement, pairs: HTMLElement}} Place */

const DRAW_MS = 380;
const PAIR_MS = 900;

/**
 * The `translate` that takes a card from the middle of `air` to the middle of `target`.
 * @param {Element} air
 * @param {Element} target
 * @param {number} [aside] How many pixels further to the right the card lands.
 */
function offsetTo(air, target, aside = 0) {
  const [from, to] = [air.getBoundingClientRect(), target.getBoundingClientRect()];
  return `${to.x - from.x + (to.width - from.width) / 2 + aside}px ${to.y - from.y + (to.height - from.height) / 2}px`;
}

/**
 * @param {HTMLElement} air
 * @param {HTMLElement} card
 * @param {Element} landing The card at its destination, which is hidden until the flying one arrives.
 * @param {Keyframe[]} path
 * @param {number} duration
 */
async function fly(air, card, landing, path, duration) {
  air.append(card);
  animate(landing, [{ opacity: 0 }, { opacity: 0 }], { duration });
  await animate(card, path, { duration, easing: "ease-in-out" });
  card.remove();
}

/**
 * @param {HTMLElement} air A layer over the whole table.
 * @param {Place} giver
 * @param {Place} taker
 * @param {string | null} card
 */
export async function flyDraw(air, giver, taker, card) {
  const faceUp = card && taker.hand.querySelector(`[aria-label="${cardName(card)}"]`);
  const landing = faceUp || taker.hand.lastElementChild || taker.hand;
  const path = [{ translate: offsetTo(air, giver.hand), rotate: "-20deg" }, { translate: offsetTo(air, landing) }];
  await fly(air, card ? cardFace(card) : cardBack(), landing, path, DRAW_MS);
}

/**
 * Animates the drawn card and its twin, which meet above the taker's hand and join the laid pairs.
 * @param {HTMLElement} air
 * @param {Place} giver
 * @param {Place} taker
 * @param {string[]} cards The pair's cards, the drawn one first.
 */
export async function flyPair(air, giver, taker, cards) {
  const landing = taker.pairs.lastElementChild ?? taker.pairs;
  await Promise.all(cards.map((card, index) => {
    const side = index === 0 ? -1 : 1;
    const shown = { translate: offsetTo(air, taker.hand, side * 18), rotate: `${side * 8}deg`, scale: 1.15 };
    return fly(air, cardFace(card), landing, [
      { translate: offsetTo(air, [giver, taker][index].hand) },
      { ...shown, offset: 0.4 },
      { ...shown, offset: 0.8 },
      { translate: offsetTo(air, landing), scale: 0.35 },
    ], PAIR_MS);
  }));
}
