// Under `turnkeep dev`, a page may be in a frame that stands for one seat. No other server lets its pages be framed.

/** @import { Game } from "../turnkeep/index.js" */

/**
 * What the page around a seat's frame gives it.
 * @typedef {object} SeatHost
 * @property {string} storagePrefix What the frame's saved keys begin with, so that it has a player of its own.
 * @property {(id: string, after: number) => Promise<Game>} waitForChange Gives a game once it is past a version, or finished.
 */

/** @type {SeatHost | undefined} */
export const seatHost = globalThis.frameElement ? Reflect.get(globalThis.frameElement, "seatHost") : undefined;
