// Draws a dungeon from its map, which may be unfinished.

import { stamp, stillPicture } from "../../grid/stamps.js";
import { svg } from "../../lib/dom.js";
import { CLOSED_EXIT, FLAGSTONE, GLINT, GOBLIN, KNIGHT, OPEN_EXIT, PIT, SEAL, TREASURE } from "./pieces.js";
/** @import { Square } from "../../grid/stamps.js" */

/**
 * @typedef {object} Dungeon
 * @property {number} width
 * @property {number} height
 * @property {Square | null} [player]
 * @property {Square | null} [exit]
 * @property {{at: Square, side: string}[]} [walls]
 * @property {Square[]} [treasures]
 * @property {Square[]} [goblins]
 * @property {Square[]} [pits]
 * @property {string} [exit_opens]
 */

/** @typedef {{treasures?: Square[], goblins?: Square[]}} Remaining */

/** @type {Record<string, string>} */
const SIDES = { up: "M0 0h100", right: "M100 0v100", down: "M0 100h100", left: "M0 0v100" };

/**
 * Lists the sorts of piece that still keep the exit closed.
 * @param {Dungeon} map
 * @param {Remaining} remaining
 */
export function locksOf({ exit_opens }, remaining) {
  return /** @type {const} */ (["treasures", "goblins"])
    .filter((sort) => (exit_opens === sort || exit_opens === "all") && remaining[sort]?.length);
}

/**
 * The exit, with a seal for each sort of thing that must go before it opens.
 * @param {Square} exit
 * @param {string[]} locks
 */
export function drawExit([x, y], locks) {
  const seals = locks.map((sort, index) => {
    const left = 0.31 + 0.44 * (index - (locks.length - 1) / 2);
    const picture = stamp(sort === "goblins" ? GOBLIN : TREASURE);
    return svg("g", { transform: `translate(${left} .52) scale(.38)` }, stamp(SEAL), picture);
  });
  return svg("g", { transform: `translate(${x} ${y})` }, stamp(locks.length ? CLOSED_EXIT : OPEN_EXIT), ...seals);
}

/**
 * Draws the parts of a map that never change.
 * @param {Dungeon} map
 */
export function drawGround({ width, height, walls, pits }) {
  const squares = Array.from({ length: width * height }, (_, index) => [index % width, Math.floor(index / width)]);
  const rim = `M0 0h${width * 100}v${height * 100}h${-width * 100}z`;
  const drawWalls = (/** @type {string} */ className) => [
    stamp([[rim, { class: className }]]),
    ...Object.entries(SIDES).map(([side, line]) =>
      stamp([[line, { class: className }]], (walls ?? []).filter((wall) => wall.side === side).map(({ at }) => at))
    ),
  ];
  return [
    svg("rect", { width, height, class: "dungeon-grout" }),
    stamp(FLAGSTONE, squares),
    // Scattered by arithmetic, so that a map looks the same each time.
    stamp(GLINT, squares.filter(([x, y]) => (x * 3 + y * 5 + x * y) % 7 === 2)),
    stamp(PIT, pits ?? []),
    ...drawWalls("dungeon-wall"),
    ...drawWalls("dungeon-coping"),
  ];
}

/** @param {Dungeon} map */
export function drawMap(map) {
  return stillPicture(map, [
    ...drawGround(map),
    ...(map.exit ? [drawExit(map.exit, locksOf(map, map))] : []),
    stamp(TREASURE, map.treasures ?? []),
    stamp(GOBLIN, map.goblins ?? []),
    stamp(KNIGHT, map.player ? [map.player] : []),
  ]);
}
