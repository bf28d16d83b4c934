// Asks the server whether a map can be won, and puts its answer into words.

import { client, ensurePlayer } from "../../lib/api.js";
import { isRefusal } from "../../lib/problem.js";
import { counted } from "../../lib/words.js";
/** @import { Schemas } from "../../turnkeep/index.js" */

const FOR_FEWEST_MOVES = { optimize: "moves", time_ms: 8000 };

/**
 * Turns a refusal of help into null, so that a contest does not keep a level from being published.
 * @param {unknown} error
 */
function unlessRefused(error) {
  if (isRefusal(error, "no_hint")) return null;
  throw error;
}

/**
 * @param {string} kind
 * @param {boolean} hasSolver Whether the server solves this game. If not, only a playtest shows that a level can be won.
 */
export function createSolver(kind, hasSolver) {
  /** @type {Map<string, Schemas["Solved"]["status"]>} The verdicts so far, by the map's JSON. */
  const known = new Map();

  /**
   * @param {unknown} map
   * @param {AbortSignal} signal
   * @param {object} [effort]
   */
  async function solve(map, signal, effort) {
    await ensurePlayer();
    const verdict = await client.solve({ kind, map, ...effort }, { signal });
    const key = JSON.stringify(map);
    if (known.get(key) !== "solved") known.set(key, verdict.status);
    return verdict;
  }

  return {
    exists: hasSolver,

    /** @type {(map: unknown, signal: AbortSignal) => Promise<Schemas["Solved"]>} */
    shortest: (map, signal) => solve(map, signal, FOR_FEWEST_MOVES),

    /** @type {(map: unknown, signal: AbortSignal) => Promise<Schemas["Solved"]["status"] | null>} Finds out whether a map can be won. Null if no solver may be asked. */
    status: async (map, signal) =>
      known.get(JSON.stringify(map)) ?? (hasSolver ? solve(map, signal).then(({ status }) => status, unlessRefused) : null),

    /** @param {unknown} map */
    noteWin: (map) => void known.set(JSON.stringify(map), "solved"),
  };
}

/** @param {Schemas["Solved"]} verdict */
export function describeVerdict({ status, moves, optimal }) {
  if (status === "unsolvable") return "This level cannot be won: the solver has ruled out every way.";
  if (!moves) return "The solver gave up without an answer. The level may still be winnable: try a playtest.";
  const length = counted(moves.length, "move");
  return optimal ? `It can be won in ${length}, and no fewer.` : `It can be won in ${length}, and perhaps in fewer.`;
}
