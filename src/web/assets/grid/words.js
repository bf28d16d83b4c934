// Squares in words. Columns and rows are counted from 1.

/** @import { Square } from "./stamps.js" */

const MOST_LISTED = 12;

/** @type {(square: Square) => string} */
export const spell = ([x, y]) => `column ${x + 1} row ${y + 1}`;

/**
 * A sentence that lists the squares nearest to the player, or nothing if there are none.
 * @param {string} label
 * @param {Square[]} squares
 * @param {Square} player
 */
export function list(label, squares, player) {
  if (!squares.length) return "";
  const distance = (/** @type {Square} */ [x, y]) => Math.abs(x - player[0]) + Math.abs(y - player[1]);
  const nearest = squares.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_LISTED);
  const rest = squares.length - nearest.length;
  return `${label}: ${nearest.map(spell).join(", ")}${rest ? `, and ${rest} more` : ""}.`;
}

/** @type {(moves: string[]) => string} */
export const choices = (moves) => (moves.length ? `You can go ${moves.join(", ")}.` : "");
