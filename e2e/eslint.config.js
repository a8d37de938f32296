import js from "@eslint/js";
import globals from "globals";

// Paths are relative to the repository's root, where `npm run lint` runs ESLint.
export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["services/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: "Product text must stay text." },
        { property: "insertAdjacentHTML", message: "Product text must stay text." },
      ],
    },
  },
  { files: ["e2e/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
