// Type-checked, not run: the game object of turnkeep.d.ts is the API's, less the fields that only a write's answer has.

/** @import { Game as OfAuthor } from "../../src/cli/template/turnkeep.js" */
/** @import { Game, OccasionalField } from "../../clients/js/turnkeep/index.js" */

/** @type {(game: OfAuthor<any, any>) => Omit<Game, OccasionalField>} */
export const asTheApiHasIt = (game) => game;

/** @type {(game: Omit<Game, OccasionalField>) => OfAuthor<any, any>} */
export const asAnAuthorHasIt = (game) => game;
