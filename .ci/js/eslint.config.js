// `check` runs ESLint from the top of the repository, so the patterns start there.

import js from "@eslint/js";
import globals from "globals";

const foundry = "Actor CONFIG CONST ChatMessage Combat Hooks Scene TextEditor canvas foundry fromUuidSync game ui";

export default [
  { ignores: ["**/vendor/", "**/.venv/", "**/venv/", ".typing/", "build/", "dist/", "data/"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, sourceType: "module", globals: globals.browser },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  {
    files: ["adapters/foundry/module/**", "tests/foundry/**"],
    languageOptions: { globals: Object.fromEntries(foundry.split(" ").map((name) => [name, "readonly"])) },
  },
];
