import js from "@eslint/js";
import globals from "globals";

const PARSES_HTML = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      "eqeqeq": "error",
      "max-len": ["error", 100],
      "no-console": "error",
      "no-eval": "error",
      "no-restricted-properties": ["error",
        ...PARSES_HTML.map((property) => ({ property, message: "Build nodes with dom.js." }))],
      "no-var": "error",
      "prefer-const": "error",
      "semi": "error",
    },
  },
];
