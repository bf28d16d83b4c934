// Finds a game's own modules: an uploaded board.js at its address, and those of a built-in game in the bundle.

import { sitePath } from "../lib/address.js";
/** @import { GameScript } from "../lib/types.js" */

/** @type {(data: DOMStringMap) => Promise<GameScript>} Loads the board.js that the data attributes of a page's `#app` name. */
export const loadBoard = async (
  { script, builtIn = "plain" },
) => (script ? import(sitePath(script)) : import(`../games/${builtIn}/board.js`));

/** @type {(kind: string) => Promise<any>} Loads a built-in puzzle's faults.js, and rejects for any other game. */
export const loadFaultsOf = async (kind) => import(`../games/${kind}/faults.js`);
