// What the designer knows of Dunslip. A draft is the API's map, except that its player and exit may be null.

import { drawMap } from "./picture.js";
/** @import { Editor, Spot } from "../../design/model/types.js" */
/** @import { Square } from "../../grid/stamps.js" */

/** @typedef {{at: Square, side: "right" | "down"}} Wall */
/** @typedef {Omit<Required<import("./picture.js").Dungeon>, "walls"> & {walls: Wall[], turn_limit: number | null}} Dungeon */
/** @typedef {import("../../design/model/types.js").Piece<Dungeon>} Piece */

/** @type {Dungeon} */
const EMPTY = {
  width: 1,
  height: 1,
  player: null,
  exit: null,
  walls: [],
  treasures: [],
  goblins: [],
  pits: [],
  turn_limit: null,
  exit_opens: "always",
};

/**
 * @param {Square | null} square
 * @param {Spot} spot
 */
function isOn(square, { x, y }) {
  return square?.[0] === x && square[1] === y;
}

/**
 * Removes from a map the occupants whose squares fail a test.
 * @param {Dungeon} map
 * @param {(square: Square) => boolean} stays
 * @returns {Dungeon}
 */
function filterOccupants(map, stays) {
  return {
    ...map,
    player: map.player && stays(map.player) ? map.player : null,
    exit: map.exit && stays(map.exit) ? map.exit : null,
    treasures: map.treasures.filter(stays),
    goblins: map.goblins.filter(stays),
    pits: map.pits.filter(stays),
  };
}

/**
 * A piece that has a square to itself. There is one player and one exit, so placing either moves it.
 * @param {string} name
 * @param {"player" | "exit" | "treasures" | "goblins" | "pits"} field
 * @returns {Piece}
 */
function occupant(name, field) {
  const isSingle = field === "player" || field === "exit";
  /** @type {Piece["remove"]} */
  const vacate = (map, spot) => filterOccupants(map, (square) => !isOn(square, spot));
  /** @type {Piece["isAt"]} */
  const isAt = (map, spot) => (isSingle ? [map[field]] : map[field]).some((square) => isOn(square, spot));
  /** @type {Piece["place"]} */
  const place = (map, spot) => {
    const [rest, square] = [vacate(map, spot), [spot.x, spot.y]];
    return { ...rest, [field]: isSingle ? square : [...rest[field], square] };
  };
  const sample = place(EMPTY, { x: 0, y: 0 });
  return { name, sample, isAt, place, remove: (map, spot) => (isAt(map, spot) ? vacate(map, spot) : map) };
}

/**
 * Gives the wall at a spot in its normal form: the right or lower side of a square.
 * @param {Spot} spot
 * @returns {Wall}
 */
function wallAt({ x, y, side }) {
  if (side === "left" || side === "right") return { at: [side === "left" ? x - 1 : x, y], side: "right" };
  return { at: [x, side === "up" ? y - 1 : y], side: "down" };
}

/**
 * @param {Wall} one
 * @param {Wall} other
 */
function isSameWall(one, other) {
  return one.side === other.side && one.at[0] === other.at[0] && one.at[1] === other.at[1];
}

/**
 * Sets a map's walls, leaving out those on or beyond its edge, which blocks by itself.
 * @param {Dungeon} map
 * @param {Wall[]} walls
 */
function withWalls(map, walls) {
  const inner = walls.filter(({ at: [x, y], side }) =>
    x >= 0 && y >= 0 && x + Number(side === "right") < map.width && y + Number(side === "down") < map.height
  );
  return { ...map, walls: inner };
}

/** @type {Piece} */
const wall = {
  name: "Wall",
  onSides: true,
  sample: { ...EMPTY, width: 2, height: 2, walls: [{ at: [0, 0], side: "right" }, { at: [0, 0], side: "down" }] },
  isAt: (map, spot) => map.walls.some((other) => isSameWall(other, wallAt(spot))),
  place: (map, spot) => (wall.isAt(map, spot) ? map : withWalls(map, [...map.walls, wallAt(spot)])),
  remove: (map, spot) => withWalls(map, map.walls.filter((other) => !isSameWall(other, wallAt(spot)))),
};

/**
 * Normalises a map, by putting its fields and lists in one order.
 * @param {Dungeon} map
 * @returns {Dungeon}
 */
function tidy(map) {
  const bySquare = (/** @type {Square} */ a, /** @type {Square} */ b) => a[0] - b[0] || a[1] - b[1];
  return {
    ...EMPTY,
    ...map,
    walls: map.walls.map(({ at, side }) => ({ at, side })).sort((a, b) => bySquare(a.at, b.at) || a.side.localeCompare(b.side)),
    treasures: map.treasures.toSorted(bySquare),
    goblins: map.goblins.toSorted(bySquare),
    pits: map.pits.toSorted(bySquare),
  };
}

/** @type {Editor<Dungeon>} */
export const editor = {
  starter: {
    ...EMPTY,
    width: 6,
    height: 5,
    player: [0, 0],
    exit: [3, 4],
    treasures: [[5, 2]],
    walls: [{ at: [3, 0], side: "right" }],
  },
  advice: "A wall goes on the side of a square nearest to your click. A level needs a player and an exit.",
  shortestSide: 1,
  pieces: [
    wall,
    occupant("Treasure", "treasures"),
    occupant("Goblin", "goblins"),
    occupant("Pit", "pits"),
    occupant("Exit", "exit"),
    occupant("Player", "player"),
  ],
  settings: [
    { field: "turn_limit", label: "Turn limit", max: 2 ** 32 - 1 },
    {
      field: "exit_opens",
      label: "Exit opens",
      choices: { always: "Always", treasures: "After treasures", goblins: "After goblins", all: "After both" },
    },
  ],
  size: ({ width, height }) => ({ width, height }),
  resize: (map, width, height) => withWalls(filterOccupants({ ...map, width, height }, ([x, y]) => x < width && y < height), map.walls),
  draw: drawMap,
  tidy,
  fault({ player, exit }) {
    const missing = [!player && "a player", !exit && "an exit"].filter(Boolean);
    return missing.length > 0 ? `The level needs ${missing.join(" and ")}.` : null;
  },
};
