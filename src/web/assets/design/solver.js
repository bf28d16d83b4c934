// Asks the server whether a map can be won, and puts its answer into words.

import { call, ensurePlayer } from "../lib/api.js";
import { counted } from "./report.js";

/** @typedef {{status: "solved" | "unsolvable" | "unknown", moves: string[] | null, optimal: boolean}} Verdict */

const FOR_FEWEST_MOVES = { optimize: "moves", time_ms: 8000 };

/**
 * @param {string} kind
 * @param {unknown} map
 * @param {{shortest?: boolean, signal?: AbortSignal}} [extras]
 * @returns {Promise<Verdict>}
 */
export async function solve(kind, map, { shortest, signal } = {}) {
  await ensurePlayer();
  return call("POST", "/v1/solve", { kind, map, ...(shortest && FOR_FEWEST_MOVES) }, { signal });
}

/** @param {Verdict} verdict */
export function describeVerdict({ status, moves, optimal }) {
  if (status === "unsolvable") return "This level cannot be won: the solver has ruled out every way.";
  if (!moves) return "The solver gave up without an answer. The level may still be winnable: try a playtest.";
  const length = counted(moves.length, "move");
  return optimal ? `It can be won in ${length}, and no fewer.` : `It can be won in ${length}, and perhaps in fewer.`;
}
