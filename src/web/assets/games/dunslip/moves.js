// What a move did, and what one would run into. The server plays the moves; this only finds words for them.

import { isSame } from "../../grid/stamps.js";
/** @import { Square } from "../../grid/stamps.js" */
/** @import { Game } from "../../turnkeep/index.js" */
/** @import { Dungeon } from "./picture.js" */
/** @import { Happening } from "./scene.js" */

/** @type {Record<string, Square>} */
const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };

/** @type {(squares: Square[], square: Square) => boolean} */
const holds = (squares, square) => squares.some((other) => isSame(other, square));

/** @param {Happening[]} events The events of one move. */
export function outcomeOf(events) {
  const kill = events.find(({ type }) => type === "kill");
  const flights = events.filter(({ type }) => type === "flee");
  // A goblin that runs from the kill may stop beside the player, and run again.
  const starts = flights.filter(({ from }, index) => !flights.slice(0, index).some(({ to }) => isSame(to, from)));
  const scattered = starts.filter(({ from }) => kill && Math.hypot(from[0] - kill.at[0], from[1] - kill.at[1]) === 1).length;
  return {
    slid: events.some(({ type }) => type === "slide"),
    took: events.some(({ type }) => type === "take"),
    killed: Boolean(kill),
    scattered,
    frightened: starts.length - scattered,
    drivenIntoPits: events.filter(({ type }, index) => type === "fall" && events[index - 1]?.type === "flee").length,
  };
}

/**
 * The next square, unless a wall or the edge is in the way.
 * @param {Dungeon} map The map, in its normal form.
 * @param {Square} from
 * @param {string} move
 */
function step({ width, height, walls }, from, move) {
  const [across, down] = STEPS[move];
  const to = [from[0] + across, from[1] + down];
  const [first, wallSide] = [across + down > 0 ? from : to, across ? "right" : "down"];
  const isOutside = to[0] < 0 || to[1] < 0 || to[0] >= width || to[1] >= height;
  return isOutside || walls?.some(({ at, side }) => side === wallSide && isSame(at, first)) ? null : to;
}

/** @typedef {"pit" | "treasure" | "goblin" | "closedExit" | "fright" | "scatter"} Encounter */

/**
 * @param {Game} game
 * @param {string} move
 * @returns {Encounter[]}
 */
export function encountersOf({ state, options: { map } }, move) {
  const goblinsBeside = (/** @type {Square} */ square) =>
    Object.keys(STEPS).filter((side) => holds(state.goblins, step(map, square, side) ?? []));
  /** @type {Encounter[]} */
  const met = [];
  let [square, next] = [state.player, step(map, state.player, move)];
  for (; next && !holds(state.treasures, next) && !holds(state.goblins, next); [square, next] = [next, step(map, next, move)]) {
    if (holds(map.pits, next)) return ["pit"];
    if (isSame(next, map.exit) && state.exit_open) return [];
    if (isSame(next, map.exit)) met.push("closedExit");
  }
  if (next) met.push(holds(state.goblins, next) ? "goblin" : "treasure");
  if (goblinsBeside(square).some((side) => side !== move)) met.push("fright");
  if (next && met.includes("goblin") && goblinsBeside(next).length > 0) met.push("scatter");
  return met;
}
