// Why a pack or a level file was refused, in a player's words. docs/level-files.md lists the server's reasons and their fields.

import { loadFaultsOf } from "../ui/game-modules.js";
import { problemOf } from "../lib/problem.js";
import { figure } from "../lib/words.js";
import { explainFailure } from "../ui/forms.js";

/** @typedef {Record<string, ((fields: any) => string | undefined) | undefined>} Phrases Words for each `reason`, made from its fields. */

/** @type {Phrases} The clauses on a level of any game. */
const LEVEL_FAULTS = {
  level_too_large: () => "it is too large",
  missing_field: ({ field }) => `it lacks “${field}”`,
  unknown_field: ({ field }) => `it has “${field}”, which is no part of a level`,
  bad_value: ({ field }) => `its “${field}” has a value that cannot be used`,
  malformed: () => "it is not written as a level of this game",
};

/** @type {Phrases} The sentences on a whole file. */
const FILE_FAULTS = {
  no_levels: () => "No level for this game was found in the file.",
  no_usable_level: ({ game, line, first }) =>
    levelFault(first) &&
    `None of the file's levels can be played in ${game}. The first, on line ${line}, fails because ${levelFault(first)}.`,
  bad_json({ line, column, breaks_off }) {
    if (line === 1 && column <= 1) return "The file cannot be read from line 1 on. Is it a level file for this game?";
    if (breaks_off) return `The file breaks off on line ${line}, before its last bracket is closed.`;
    return `The file has a mistake on line ${line}. Look there for a missing or extra comma, quote or bracket.`;
  },
  bad_xml: ({ line }) => `The file has a mistake on line ${line}. Look there for a tag that is not closed, or is out of place.`,
  text_around_levels: ({ line, start }) => `The levels start on line ${start}. Remove the text around them, from line ${line} on.`,
  xml_entities: () => "The file defines abbreviations of its own (ENTITY lines). Write them out, and try again.",
  unknown_field: ({ field }) => `The file has “${field}” where only a name, an author and levels belong.`,
  too_many_levels: ({ limit }) => `The file has more than ${figure(limit)} levels. Split it into smaller ones.`,
  too_many_lines: ({ limit }) => `The file has more than ${figure(limit)} lines. Split it into smaller ones.`,
  pack_too_large: () => "The file's levels are too large for one pack. Split it into smaller ones.",
};

export const TOO_LARGE = "That is too large for one pack, which takes a file of up to 8 MB. Split it into smaller ones.";

/** @type {Phrases} The clauses on a level of the game that `loadFaults` was last called for. */
let gameFaults = {};

/** @param {string} kind The game whose own words for its levels' faults to load, from its `faults.js` if it has one. */
export async function loadFaults(kind) {
  gameFaults = await loadFaultsOf(kind).then(({ faults }) => faults, () => ({}));
}

/** @type {(problem: any) => string | undefined} A clause on why a level cannot be played, if the page has words for that reason. */
export const levelFault = (problem) => (gameFaults[problem.reason] ?? LEVEL_FAULTS[problem.reason])?.(problem);

/** @param {unknown} error Any error of a request about packs or levels. */
export function explainRefusal(error) {
  const problem = problemOf(error);
  if (problem?.code === "too_large") return TOO_LARGE;
  if (problem?.code === "quota_exceeded") return "Your packs have used up their space on this site. Withdraw one to make room.";
  if (problem?.code === "not_found") return "This pack is not on the site any more.";
  return FILE_FAULTS[problem?.reason ?? ""]?.(problem) ?? explainFailure(error);
}
