import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "runs/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  // The report joins these files into one script, so they share their names.
  { files: ["plots/report/page/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  // These run in Node, and some of their functions in the page.
  { files: ["tests/**/*.js", "bench/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
