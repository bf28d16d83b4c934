// The linter's rules for the JavaScript library and these tests.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["tests/clients/generated/build"] },
  js.configs.recommended,
  { rules: { "prefer-const": "error", "no-var": "error", eqeqeq: ["error", "always", { null: "ignore" }] } },
  { files: ["clients/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
