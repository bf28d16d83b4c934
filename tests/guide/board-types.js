// Type-checked, not run: a board.js written to turnkeep.d.ts must be one that the pages can use.

/** @type {(script: import("../../src/cli/template/turnkeep.js").BoardScript<any>) => import("../../src/web/assets/lib/types.js").GameScript} */
export const asThePagesSeeIt = (script) => script;
