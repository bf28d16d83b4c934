// The linter's rules for all JavaScript in the repository.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { "prefer-const": "error", "no-var": "error", eqeqeq: ["error", "always", { null: "ignore" }] } },
  {
    files: ["src/**", "clients/js/**", "examples/*/board.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Names must stay text." })),
      ],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
