// The type of what the designer's parts share. This module has no code.

/** @import { GameScript } from "../../lib/types.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Drafts } from "./drafts.js" */
/** @import { Editor } from "./types.js" */

/**
 * @typedef {object} DesignContext
 * @property {string} kind
 * @property {Editor} editor
 * @property {GameScript} script
 * @property {Drafts} drafts
 * @property {Draft} draft
 * @property {ReturnType<typeof import("./solver.js").createSolver>} solver
 */

export {};
