// The shapes that the scripts share, which are those that a game's author gets in turnkeep.d.ts. This module has no code.

/** @import * as Author from "../../../cli/template/turnkeep.js" */

/** @typedef {Author.Actions} Actions */
/** @typedef {Author.Board<any, any>} Board */
/** @typedef {Author.NewGame} NewGame */
/**
 * The exports of a `board.js`. That of a built-in puzzle adds `miniature`, a small and still picture of a level.
 * @typedef {Author.BoardScript<any, any> & {miniature?: (map: any) => SVGElement}} GameScript
 */

export {};
