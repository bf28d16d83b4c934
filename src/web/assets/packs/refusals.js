// Why a pack or a level file was refused, in a player's words. The server's own are for programmers, and count squares from 0.

import { spell } from "../grid/words.js";
import { Problem } from "../lib/api.js";
import { explainFailure } from "../ui/forms.js";

/** @typedef {[RegExp, string | ((...found: string[]) => string)][]} Phrases The first pattern that matches gives the words. */

/** @type {Record<string, string>} */
const PIECES = {
  player: "the player", exit: "the exit", walls: "a wall", treasures: "a treasure", goblins: "a goblin", pits: "a pit",
};
const PIECE = `(${Object.keys(PIECES).join("|")})\\S*`;
const SQUARE = "\\[(-?\\d+), (-?\\d+)\\]";

/** @type {(x: string, y: string) => string} */
const at = (x, y) => spell([Number(x), Number(y)]);

/** @type {Phrases} */
const LEVEL_FAULTS = [
  [/board is empty/, "it is empty"],
  [/has no (player|box)/, (piece) => `it has no ${piece}`],
  [/has (\d+) players/, (count) => `it has ${count} players, and needs exactly one`],
  [/boxes as goals, and has (\d+) and (\d+)/, (boxes, goals) => `it needs as many boxes as goals, and has ${boxes} and ${goals}`],
  [RegExp(`walk out at ${SQUARE}`), (x, y) => `its walls have a gap at ${at(x, y)}`],
  [/row (\d+) holds '(.)'/u, (row, mark) => `its row ${row} has “${mark}”, which stands for no square`],
  [/row (\d+) holds/, (row) => `its row ${row} has a mark that stands for no square`],
  [/more than (\d+) squares (\w+)/, (most, side) => `it is more than ${most} squares ${side}`],
  [/from line (\d+) on have numbers/, (line) => `its rows from line ${line} on have numbers in the margin, which have to go`],
  [/board cannot be read/, "the numbers or brackets that shorten its rows do not add up"],
  [/larger than/, "it is too large"],
  [/(width|height|turn_limit) must be from 1 to (\d+)/, (field, most) => `its ${field.replace("_", " ")} must be from 1 to ${most}`],
  [RegExp(`${PIECE} is ${SQUARE}, but`), (piece, x, y) => `${PIECES[piece]} is off the board, at ${at(x, y)}`],
  [RegExp(`${PIECE} is on ${SQUARE}, as is ${PIECE}`), (one, x, y, other) => `${PIECES[one]} and ${PIECES[other]} share ${at(x, y)}`],
  [RegExp(`${PIECE} must be a square`), (piece) => `the place of ${PIECES[piece]} must be two numbers`],
  [/missing field `(\w+)`/, (field) => `it lacks “${field}”`],
  [/unknown field `([^`]*)`/, (field) => `it has “${field}”, which is no part of a level`],
  [/^(\w+)\S*: /, (field) => `its “${field}” has a value that cannot be used`],
  [/^/, "it is not written as a level of this game"],
];

/** @type {Phrases} */
const FILE_FAULTS = [
  [/no usable (.+?) level; the first of \d+, at line (\d+): (.*)/s, (game, line, reason) =>
    `None of the file's levels can be played in ${game}. The first, on line ${line}, fails because ${levelFault(reason)}.`],
  [/not JSON: .* at line 1 column [01]$/, "The file cannot be read from line 1 on. Is it a level file for this game?"],
  [/not JSON: EOF.* at line (\d+)/, (line) => `The file breaks off on line ${line}, before its last bracket is closed.`],
  [/not JSON: .* at line (\d+)/, (line) => `The file has a mistake on line ${line}. Look there for a missing or extra comma, quote or bracket.`],
  [/XML is broken on line (\d+)/, (line) => `The file has a mistake on line ${line}. Look there for a tag that is not closed, or is out of place.`],
  [/line (\d+) is not \w+; .* starts on line (\d+)/, (first, start) =>
    `The levels start on line ${start}. Remove the text around them, from line ${first} on.`],
  [/XML entities/, "The file defines abbreviations of its own (ENTITY lines). Write them out, and try again."],
  [/pack file: .*unknown field `([^`]*)`/, (field) => `The file has “${field}” where only a name, an author and levels belong.`],
  [/at most (\d+) (levels|lines)/, (most, things) =>
    `The file has more than ${Number(most).toLocaleString("en")} ${things}. Split it into smaller ones.`],
  [/MiB/, "The file's levels are too large for one pack. Split it into smaller ones."],
  [/holds no|pack file/, "No level for this game was found in the file."],
];

export const TOO_LARGE = "That is too large for one pack, which takes a file of up to 8 MB. Split it into smaller ones.";

/** @type {Record<string, string | undefined>} */
const BY_CODE = {
  too_large: TOO_LARGE,
  quota_exceeded: "Your packs have used up their space on this site. Withdraw one to make room.",
  not_found: "This pack is not on the site any more.",
};

/**
 * @param {Phrases} phrases
 * @param {string} text
 */
function translate(phrases, text) {
  for (const [pattern, words] of phrases) {
    const found = text.match(pattern);
    if (found) return typeof words === "string" ? words : words(...found.slice(1));
  }
  return "The levels cannot be read.";
}

/**
 * A clause about one level of a file.
 * @param {string} reason The server's.
 * @returns {string}
 */
export function levelFault(reason) {
  return translate(LEVEL_FAULTS, reason);
}

/** @param {unknown} error Any error of a request about packs or levels. */
export function explainRefusal(error) {
  if (!(error instanceof Problem)) return explainFailure(error);
  return error.code === "invalid" ? translate(FILE_FAULTS, error.document.detail) : (BY_CODE[error.code] ?? explainFailure(error));
}
