// Why the server refuses a Sokoban map, in a player's words.

import { spell } from "../../grid/words.js";
/** @import { Phrases } from "../../packs/refusals.js" */

/** @type {Phrases} */
export const faults = {
  empty_board: () => "it is empty",
  no_player: () => "it has no player",
  no_box: () => "it has no box",
  too_many_players: ({ count }) => `it has ${count} players, and needs exactly one`,
  boxes_and_goals_differ: ({ boxes, goals }) => `it needs as many boxes as goals, and has ${boxes} and ${goals}`,
  open_walls: ({ at }) => `its walls have a gap at ${spell(at)}`,
  unknown_character: ({ row, character }) =>
    `its row ${row} has ${/[\p{C}\p{Z}\p{M}]/u.test(character) ? "a mark that" : `“${character}”, which`} stands for no square`,
  too_wide: ({ limit }) => `it is more than ${limit} squares wide`,
  too_high: ({ limit }) => `it is more than ${limit} squares high`,
  numbered_rows: ({ line }) => `its rows from line ${line} on have numbers in the margin, which have to go`,
  bad_run_lengths: () => "the numbers or brackets that shorten its rows do not add up",
};
