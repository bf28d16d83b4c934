// Moves that the server has not answered yet, kept in the browser so that they survive a reload.

import { call } from "../lib/api.js";
import { forget, keep, recall } from "../lib/storage.js";
import { counted } from "../lib/words.js";

/** @typedef {import("../lib/types.js").Game} Game */
/**
 * Named as in the history, except for a `plan`: moves that are not known until their turn, which no other page can play.
 * @typedef {{type: "move", move: string} | {type: "undo" | "redo", count: 1 | "all"} | {type: "plan"}} Step
 */
/** @typedef {{steps: Step[], dropped: number}} Left */

/** @param {number} dropped */
export function explainMovedOn(dropped) {
  if (dropped > 1) return `The game had moved on, so your ${counted(dropped, "waiting move")} were dropped.`;
  return `The game had moved on, so ${dropped === 1 ? "your move was not played" : "nothing was done"}.`;
}

/** @param {number} dropped */
export function explainDropped(dropped) {
  return `Your last ${dropped === 1 ? "move was" : `${counted(dropped, "move")} were`} not played.`;
}

/** @param {Game} game */
const keyOf = ({ id }) => `waiting.${id}`;

/**
 * @param {Game} game The version that the first step is meant for.
 * @param {Step[]} steps
 */
export function keepSteps(game, steps) {
  if (steps.length > 0) keep(keyOf(game), { version: game.version, steps });
  else forget(keyOf(game));
}

/**
 * Whether the entry after a version is this step, which was then played though no answer came.
 * @param {Game} game
 * @param {number} version
 * @param {Step} step
 */
async function wasPlayed(game, version, step) {
  const { items: [entry] } = await call("GET", `/v1/games/${game.id}/history?after=${version}&limit=1`);
  if (step.type === "plan" || entry.type !== step.type || entry.seat !== game.you || entry.by !== "player") return false;
  return step.type === "move" ? entry.move === step.move : step.count === "all" || step.count === entry.count;
}

/**
 * The steps that an earlier page left: those still to play, or how many were meant for a position that is gone.
 * @param {Game} game As it stands.
 * @returns {Promise<Left>}
 */
export async function takeSteps(game) {
  /** @type {{version: number, steps: Step[]}} */
  const { version, steps } = recall(keyOf(game)) ?? { version: game.version, steps: [] };
  const played = game.version > version && (await wasPlayed(game, version, steps[0])) ? 1 : 0;
  const rest = steps.slice(played);
  keepSteps(game, []);
  return game.version === version + played ? { steps: rest, dropped: 0 } : { steps: [], dropped: rest.length };
}
