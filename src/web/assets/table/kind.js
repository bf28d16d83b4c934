// What the server's page says about the kind of game.

import { hasChosenName } from "../account/profile.js";
import { hasRetired } from "../lib/unfinished.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @typedef {string | number | boolean} Value */

/**
 * @typedef {object} OptionSchema
 * @property {"integer" | "boolean" | "string"} type
 * @property {Value} default
 * @property {Value[]} [enum]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [minLength]
 * @property {number} [maxLength]
 */

export const app = /** @type {HTMLElement} */ (document.getElementById("app"));

export const kind = {
  id: app.dataset.kind ?? "",
  mostSeats: Number(app.dataset.seats),
  isSolo: app.dataset.seats === "1",
  isScript: "options" in app.dataset,
  hasLevels: "levels" in app.dataset,
  hasUndo: !("noUndo" in app.dataset),
  hasHints: "search" in app.dataset && !("noUndo" in app.dataset),
  hasBots: !("noBots" in app.dataset),
  /** Whether the game's moves are too many to list, so that only the server can tell if one is legal. */
  hasFreeMoves: "freeMoves" in app.dataset,
  hasUndoInTurn: "undoInTurn" in app.dataset,
  /** Whether a table can have banks, and a seat that is late three times in a row forfeits. */
  isTimed: "timed" in app.dataset,
  /** Whether a seat that is late for a move forfeits, where otherwise the server moves for it. */
  forfeitsIfLate: "forfeits" in app.dataset,
  /** Whether a table of three or more goes on when a seat resigns or forfeits. */
  playsOn: "playsOn" in app.dataset,
  /** @type {OptionSchema | null} The schema of the option `turn_seconds`, in a game for several that has it. */
  turnSeconds: JSON.parse(app.dataset.turnSeconds ?? "null"),
  /** @type {Record<string, OptionSchema>} The schema of each option of a script. It is empty for a game in Rust. */
  options: JSON.parse(app.dataset.options ?? "{}").properties ?? {},
};

/** The address of the form for a new table, which opens even for someone who has such a game unfinished. */
export const ANOTHER_TABLE = `/play/${kind.id}?new`;

/** @type {(game: Game) => boolean} Whether a game is one of a round robin. */
export const isPairing = ({ contest }) => Boolean(contest) && !contest?.deal;

/** @type {(game: Game) => string} The address that a player goes on from, once they have left a table. */
export const wayOut = ({ contest }) => (contest ? `/contests/${contest.id}` : ANOTHER_TABLE);

/** @type {(game: Game, player: Game["players"][number], you?: string) => string} A player's name, or to a guest "You" for their own. */
export const nameOf = (game, { seat, name }, you = "You") => (seat === game.you && !hasChosenName({ name }) ? you : name);

/** @param {Game} game */
export function isYourTurn(game) {
  const { status, turns, you } = game;
  return status === "active" && you !== null && (kind.isSolo || turns.includes(you)) && !hasRetired(game);
}

/**
 * Whether a move is worth sending.
 * @param {Game} game
 * @param {string} move
 */
export function canPlay(game, move) {
  return isYourTurn(game) && (kind.hasFreeMoves || game.legal_moves.includes(move));
}

/** @type {(game: Game) => boolean} Whether a game for one has no move left, and yet goes on. */
export const isStuck = ({ status, legal_moves }) => kind.isSolo && !kind.hasFreeMoves && status === "active" && legal_moves.length === 0;

/** @param {Game} game */
export function offersUndo({ contest }) {
  return kind.isSolo ? kind.hasUndo && !contest : kind.hasUndoInTurn;
}

/** @param {Game} game */
export function seatCount(game) {
  return Number(game.options.players ?? kind.mostSeats);
}
