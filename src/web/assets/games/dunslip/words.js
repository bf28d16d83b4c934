// A position, and the move that led to it, in words.

import { choices, list, spell } from "../../grid/words.js";
import { outcomeOf } from "./moves.js";
import { locksOf } from "./picture.js";
/** @import { Game } from "../../turnkeep/index.js" */
/** @import { Happening } from "./scene.js" */

/** @type {Record<string, string>} */
const FAILURES = { pit: "You fell into a pit.", out_of_turns: "You ran out of turns." };

/**
 * A sentence for each sort of thing that a move did to treasures and goblins.
 * @param {Happening[]} events
 */
export function news(events) {
  const { took, killed, scattered, frightened, drivenIntoPits } = outcomeOf(events);
  const goblins = (/** @type {number} */ count) => (count === 1 ? "A goblin" : `${count} goblins`);
  const fled = scattered + frightened;
  const cause = frightened === 0 ? "the kill" : scattered === 0 ? "you" : "you and the kill";
  const fell = drivenIntoPits === fled ? " and fell" : `, and ${drivenIntoPits} fell`;
  return [
    took && "You took a treasure.",
    killed && "You killed a goblin.",
    fled > 0 && `${goblins(fled)} fled from ${cause}${drivenIntoPits > 0 ? `${fell} into a pit` : ""}.`,
  ].filter(Boolean);
}

/**
 * Says what the player has left to do, or what went wrong.
 * @param {Game} game
 * @param {boolean} isPlayer Whether the reader can rewind, which neither a spectator nor anyone in a contest can.
 */
export function advice({ state, options, outcome, status, contest }, isPlayer) {
  if (state.failed) {
    const failure = FAILURES[state.failed] ?? "The attempt failed.";
    return isPlayer && status === "active" && !contest ? `${failure} Rewind to try another way.` : failure;
  }
  if (outcome === "won") return "Out of the dungeon!";
  const tasks = locksOf(options.map, state).map((sort) => {
    const count = state[sort].length;
    return `${sort === "goblins" ? "defeat" : "take"} ${count} ${count === 1 ? sort.slice(0, -1) : sort}`;
  });
  return tasks.length ? `To open the exit, ${tasks.join(" and ")}.` : "The exit is open. Slide to it.";
}

/** @param {Game} game */
export function describe({ state, options: { map }, legal_moves }) {
  /** @type {(side: string) => number[][]} */
  const wallsOn = (side) => map.walls.flatMap((/** @type {any} */ wall) => (wall.side === side ? [wall.at] : []));
  return [
    `A dungeon of ${map.width} columns and ${map.height} rows. You are at ${spell(state.player)}.`,
    choices(legal_moves),
    `The ${state.exit_open ? "open" : "closed"} exit is at ${spell(map.exit)}.`,
    list("Treasures", state.treasures, state.player),
    list("Goblins", state.goblins, state.player),
    list("Pits", map.pits, state.player),
    list("Walls to the right of", wallsOn("right"), state.player),
    list("Walls below", wallsOn("down"), state.player),
  ];
}
