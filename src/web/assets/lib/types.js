// The shapes that the scripts share. This module has no code.

/** @import { Game } from "../turnkeep/index.js" */

/**
 * The actions that a board can ask of the page, for a player who has a seat.
 * @typedef {object} Actions
 * @property {(move: string) => Promise<boolean>} move Plays a move, and resolves to whether it was played.
 * @property {(plan: (game: Game) => string[]) => Promise<boolean>} moves Plays several moves in a row. `plan` is called once
 *   the moves before them are played. It stops at one that is not legal, and resolves to whether all were played.
 * @property {() => void} undo
 * @property {() => void} addBot
 * @property {(seat: number) => void} freeSeat Frees a seat of a waiting table that is not matched. Only its first player may.
 */

/**
 * The picture of a game, as a board.js makes it.
 * @typedef {object} Board
 * @property {HTMLElement} element
 * @property {(game: Game, events: any[], timedOut?: boolean) => Promise<void> | void} show Draws `game`. With events, it is one
 *   move on from what was shown, and the promise waits for their animation. A new call cuts a running animation short.
 *   `timedOut` says that the turn clock made that move.
 * @property {(move: string) => void} [showHint] Points out a move, until the next `show`.
 */

/**
 * The request that a form for a new game makes. With a room, the player joins it.
 * @typedef {object} NewGame
 * @property {object} options
 * @property {string} [room]
 * @property {"anyone" | "bots"} [against] Who fills the other seats, without a room.
 * @property {string} [name]
 */

/**
 * The exports of a game's `board.js`. They are public: docs/boards.md describes them.
 * @typedef {object} GameScript
 * @property {(game: Game, actions: Actions | null) => Board} createBoard Creates the game's board. Without actions, it is only watched.
 * @property {(game: Game) => [string, string | number][]} [facts] Labels and values to show above the board.
 * @property {boolean} [directional] Whether arrow keys, WASD, swipes and direction buttons are the game's moves.
 * @property {boolean} [doubleTapUndoes]
 * @property {string} [touchHelp] A line on a directional board's gestures, for touch screens.
 * @property {(game: Game) => number} [shape] The board's width over its height. With it, the board gets a box to fill.
 * @property {boolean} [drawsSeats] Whether the board itself shows the players, the turn and its clock.
 * @property {(game: Game, actions: Actions | null) => Board} [createWaitingRoom] Creates the board that is shown while `state` is null.
 * @property {(game: Game) => boolean} [canResign] Whether the rules let the viewer's seat resign.
 * @property {(move: string) => string} [describeMove] A move in words, for the replay.
 * @property {{undo: string, redo: string}} [words] The game's own labels for the undo and redo buttons.
 * @property {(start: (request: NewGame) => void, current: Game | null) => HTMLFormElement} [createSetup]
 * @property {(map: any) => SVGElement} [miniature] A small, still picture of a level.
 */

export {};
