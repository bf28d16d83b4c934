// Why the server refuses a Dunslip map, in a player's words.

import { spell } from "../../grid/words.js";
/** @import { Phrases } from "../../packs/refusals.js" */

/** @type {Record<string, string>} The name of the piece in each field of a map. */
const PIECES = { player: "the player", exit: "the exit", walls: "a wall", treasures: "a treasure", goblins: "a goblin", pits: "a pit" };

/** @type {Phrases} */
export const faults = {
  out_of_range: ({ field, limit }) => `its ${field.replace("_", " ")} must be from 1 to ${limit}`,
  not_a_square: ({ piece }) => `the place of ${PIECES[piece]} must be two numbers`,
  off_board: ({ piece, at }) => `${PIECES[piece]} is off the board, at ${spell(at)}`,
  shared_square: ({ piece, other_piece, at }) => `${PIECES[piece]} and ${PIECES[other_piece]} share ${spell(at)}`,
};
