// Pictures and names of the cards.

import { html, svg } from "../../lib/dom.js";

export const PETER = "JS";

/** @type {Record<string, string>} */
const COURT = { Q: "queen", K: "king", A: "ace" };
const SPADE = "M0-10C3-5 9-2 9 3c0 5-6 6-8 2 0 3 1 4 3 5h-8c2-1 3-2 3-5-2 4-8 3-8-2 0-5 6-8 9-13z";
const HEART = "M0 9C-3 5-9 1-9-4c0-6 7-7 9-2 2-5 9-4 9 2 0 5-6 9-9 13z";

/** @param {string} card */
function rankOf(card) {
  return card.slice(0, -1);
}

/** @param {string} card The card to name, as in "the queen of hearts". */
export function cardName(card) {
  if (card === PETER) return "Peter";
  return `the ${COURT[rankOf(card)] ?? rankOf(card)} of ${card.endsWith("H") ? "hearts" : "spades"}`;
}

/** @param {string[]} pair The pair to name, as in "a pair of queens". */
export function pairName([card]) {
  return `a pair of ${COURT[rankOf(card)] ?? rankOf(card)}s`;
}

/** Draws Peter, a black cat in a top hat. */
function peter() {
  return svg("g", { transform: "translate(26 45)" },
    svg("path", { d: "M-12 21c0-16 24-16 24 0zM-16-17l10 7H6l10-7 1 17c0 16-34 16-34 0z" }),
    svg("path", { d: "M-7-26H8L7-13h4v3h-21v-3h4z" }),
    svg("path", { d: "M-6-17H7v3H-6zM0 14l-7-3v7l7-3 7 3v-7zM-2 3h4L0 5.5z", fill: "#e5604f" }),
    svg("path", { d: "M-12-2q5-6 9 1-5 4-9-1zM12-2q-5-6-9 1 5 4 9-1z", fill: "#ffe27a" }), svg("path", { d: "M-8-4h2v5h-2zM6-4h2v5H6z" }),
    svg("path", { d: "M-5 6.5q3 3 5 0 2 3 5 0M-9 4l-6-1M9 4l6-1", fill: "none", stroke: "#fff", "stroke-width": 0.8 }));
}

/** @param {string} card */
export function cardFace(card) {
  const isHeart = card.endsWith("H");
  const suit = (/** @type {string} */ transform) => svg("path", { d: isHeart ? HEART : SPADE, transform });
  const picture = card === PETER
    ? [peter()]
    : [suit("translate(11 27) scale(.5)"), suit("translate(25 50) scale(1.25)")];
  const look = card === PETER ? "peter" : isHeart ? "hearts" : "spades";
  return html("span", { class: `playing-card face ${look}`, role: "img", "aria-label": cardName(card) },
    svg("svg", { viewBox: "0 0 50 70", "aria-hidden": "true" }, svg("text", { x: 4, y: 18 }, rankOf(card)), ...picture));
}

export function cardBack() {
  return html("span", { class: "playing-card back" });
}

/** @param {string[]} pair A pair that was laid down, in miniature. */
export function laidPair(pair) {
  return html("span", { class: "laid-pair", role: "img", "aria-label": pairName(pair) }, rankOf(pair[0]));
}
