// Where the keeper can walk.

import { isSame } from "../../grid/stamps.js";
/** @import { Square } from "../../grid/stamps.js" */

/** @typedef {{square: Square, move?: string, before?: Step}} Step */

const MOVES = Object.entries({ up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] });

/**
 * The last step of a shortest walk to each square within reach, nearest first.
 * @param {string[]} rows
 * @param {Square} start
 * @param {string} obstacles The characters of the squares that block a walk.
 */
export function reach(rows, start, obstacles) {
  const isFree = rows.map((row) => [...row].map((character) => !obstacles.includes(character)));
  isFree[start[1]][start[0]] = false;
  /** @type {Step[]} */
  const steps = [{ square: start }];
  for (const before of steps) {
    for (const [move, [across, down]] of MOVES) {
      const [x, y] = [before.square[0] + across, before.square[1] + down];
      if (!isFree[y]?.[x]) continue;
      isFree[y][x] = false;
      steps.push({ square: [x, y], move, before });
    }
  }
  return steps;
}

/**
 * The moves of a shortest walk to a square that pushes nothing, or for a box beside the keeper the one that pushes it.
 * There are none if the way is blocked.
 * @param {{rows: string[], player: Square}} state
 * @param {Square} target
 */
export function routeTo({ rows, player }, target) {
  const beside = MOVES.find(([, [across, down]]) => isSame([player[0] + across, player[1] + down], target));
  if (beside) return [beside[0]];
  const moves = [];
  let step = reach(rows, player, "#$*").find(({ square }) => isSame(square, target));
  for (; step?.move; step = step.before) moves.push(step.move);
  return moves.reverse();
}
