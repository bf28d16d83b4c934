// The linter's rules for all JavaScript in the repository.

import js from "@eslint/js";
import globals from "globals";

const MARKUP_SETTERS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["src/web/bundle", "tests/clients/generated/build", "tests/fixtures", "tests/fuzz/target"] },
  js.configs.recommended,
  { rules: { "prefer-const": "error", "no-var": "error", eqeqeq: ["error", "always", { null: "ignore" }] } },
  {
    files: ["src/**", "examples/*/board.js"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...MARKUP_SETTERS.map((property) => ({ property, message: "Names must stay text." }))] },
  },
  { files: ["clients/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  { files: ["tests/browser/**", "tests/guide/own-page.test.js"], languageOptions: { globals: globals.browser } },
];
