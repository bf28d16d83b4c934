// What the designer knows of Sokoban. A draft is an array of XSB rows, all of one length.

import { spell } from "../../grid/words.js";
import { drawMap, find, sizeOf } from "./picture.js";
import { reach } from "./routes.js";
/** @import { Editor, Spot } from "../../design/model/types.js" */

/** @typedef {import("../../design/model/types.js").Piece<string[]>} Piece */

/**
 * @param {string[]} rows
 * @param {Spot} spot
 * @param {Record<string, string>} changes The new character for each old one. Other characters stay.
 */
function swap(rows, { x, y }, changes) {
  const row = rows[y];
  return rows.with(y, row.slice(0, x) + (changes[row[x]] ?? row[x]) + row.slice(x + 1));
}

/**
 * @param {string} name
 * @param {Record<string, string>} placing What each character becomes when the piece is put on it.
 * @param {Record<string, string>} removing What each character that shows the piece becomes without it.
 * @returns {Piece}
 */
function piece(name, placing, removing) {
  return {
    name,
    sample: [placing[" "]],
    isAt: (rows, { x, y }) => rows[y][x] in removing,
    place: (rows, spot) => swap(rows, spot, placing),
    remove: (rows, spot) => swap(rows, spot, removing),
  };
}

const wall = piece("Wall", { " ": "#", ".": "#", $: "#", "*": "#", "@": "#", "+": "#" }, { "#": " " });
const box = piece("Box", { " ": "$", "#": "$", "@": "$", ".": "*", "+": "*" }, { $: " ", "*": "." });
const goal = piece("Goal", { " ": ".", "#": ".", $: "*", "@": "+" }, { ".": " ", "*": "$", "+": "@" });
const player = piece("Player", { " ": "@", "#": "@", $: "@", ".": "+", "*": "+" }, { "@": " ", "+": "." });

/** @param {string[]} rows */
function withoutPlayer(rows) {
  return rows.map((row) => row.replace("@", " ").replace("+", "."));
}

/**
 * Cuts or pads a line of squares, or of rows. A wall that closes it moves with its end, so a closed room stays closed.
 * @param {string[]} line
 * @param {number} length
 * @param {boolean} isClosed
 * @param {string} filler
 */
function stretch(line, length, isClosed, filler) {
  const end = isClosed ? line.slice(-1) : [];
  const rest = line.slice(0, line.length - end.length);
  return [...Array.from({ length: length - end.length }, (_, index) => rest[index] ?? filler), ...end];
}

/**
 * @param {string[]} rows
 * @param {number} width
 * @param {number} height
 */
function resize(rows, width, height) {
  const isSolid = (/** @type {string} */ row) => /^#+$/.test(row);
  const isWalledRight = rows.every((row) => row.endsWith("#"));
  const wide = rows.map((row) => stretch([...row], width, isWalledRight, isWalledRight && isSolid(row) ? "#" : " ").join(""));
  const isWalledBelow = isSolid(wide[wide.length - 1]);
  const emptyRow = isWalledBelow && width > 1 ? `#${" ".repeat(width - 2)}#` : " ".repeat(width);
  return stretch(wide, height, isWalledBelow, emptyRow);
}

/**
 * Normalises a map, by cutting off the empty rows and columns around it.
 * @param {string[]} rows
 */
function tidy(rows) {
  const isUsed = (/** @type {string} */ row) => row.trim() !== "";
  if (!rows.some(isUsed)) return rows;
  const indent = Math.min(...rows.filter(isUsed).map((row) => row.search(/\S/)));
  const cut = rows.slice(rows.findIndex(isUsed), rows.findLastIndex(isUsed) + 1).map((row) => row.slice(indent).trimEnd());
  const { width } = sizeOf(cut);
  return cut.map((row) => row.padEnd(width));
}

/** @param {string[]} rows */
function fault(rows) {
  const [[start], boxes, goals] = [find(rows, "@+"), find(rows, "$*").length, find(rows, ".*+").length];
  if (!start) return "The level needs a player.";
  if (boxes !== goals) return `The level needs as many boxes as goals. Boxes: ${boxes}. Goals: ${goals}.`;
  if (boxes === 0) return "The level needs a box and a goal.";
  const { width, height } = sizeOf(rows);
  const gap = reach(rows, start, "#").find(({ square: [x, y] }) => x === 0 || y === 0 || x === width - 1 || y === height - 1);
  return gap ? `The walls have a gap: the player could walk out at ${spell(gap.square)}.` : null;
}

/** @type {Editor<string[]>} */
export const editor = {
  starter: ["########", "#      #", "# @ $  #", "#    . #", "#      #", "########"],
  advice: "A level needs one player, a goal for each box, and walls all around.",
  shortestSide: 3,
  pieces: [wall, box, goal, { ...player, place: (rows, spot) => player.place(withoutPlayer(rows), spot) }],
  settings: [],
  size: sizeOf,
  resize,
  draw: drawMap,
  tidy,
  fault,
};
