// The linter's rules for the guide's tests, and for the game that `turnkeep new` writes.

import js from "@eslint/js";
import globals from "globals";

export default [js.configs.recommended, { files: ["tests/**"], languageOptions: { globals: globals.node } }];
