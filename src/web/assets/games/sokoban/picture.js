// Draws a warehouse from its rows, which may be unfinished.

import { stamp, stillPicture } from "../../grid/stamps.js";
import { BOX, DARKER_TILE, drawKeeper, FLOOR, GOAL, GOAL_UNDERFOOT, SHADE, STORED_BOX, WALL } from "./pieces.js";
/** @import { Square } from "../../grid/stamps.js" */

/** @param {string[]} rows */
export function sizeOf(rows) {
  return { width: Math.max(1, ...rows.map((row) => row.length)), height: Math.max(1, rows.length) };
}

/**
 * Finds the squares that hold one of some characters.
 * @param {string[]} rows
 * @param {string} characters
 */
export function find(rows, characters) {
  /** @type {Square[]} */
  const squares = [];
  rows.forEach((row, y) => [...row].forEach((character, x) => characters.includes(character) && squares.push([x, y])));
  return squares;
}

/**
 * The squares that walls cut off from the world outside.
 * @param {string[]} rows
 */
function enclosed(rows) {
  const { width } = sizeOf(rows);
  // A ring of open ground lets one flood reach every side.
  const ground = ["", ...rows, ""].map((row) => [...` ${row.padEnd(width)} `].map((character) => character !== "#"));
  const flood = [[0, 0]];
  for (const [x, y] of flood) {
    if (!ground[y]?.[x]) continue;
    ground[y][x] = false;
    flood.push([x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]);
  }
  return ground.flatMap((row, y) => row.flatMap((isInside, x) => (isInside ? [[x - 1, y - 1]] : [])));
}

/**
 * Draws the parts of a map that never move.
 * @param {string[]} rows
 */
export function drawGround(rows) {
  const floor = enclosed(rows);
  return [
    stamp(FLOOR, floor),
    stamp(DARKER_TILE, floor.filter(([x, y]) => (x + y) % 2)),
    stamp(SHADE, floor.filter(([x, y]) => rows[y - 1][x] === "#")),
    stamp(WALL, find(rows, "#")),
    stamp(GOAL, find(rows, ".*+")),
  ];
}

/** @param {string[]} rows */
export function drawMap(rows) {
  return stillPicture(sizeOf(rows), [
    ...drawGround(rows),
    stamp(GOAL_UNDERFOOT, find(rows, "+")),
    stamp(BOX, find(rows, "$")),
    stamp(STORED_BOX, find(rows, "*")),
    drawKeeper("down", find(rows, "@+")),
  ]);
}
