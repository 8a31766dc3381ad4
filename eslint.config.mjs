import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  // The page's files are joined into one script, in the order given in harness/view/page.cpp.
  { files: ["harness/view/page/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/browser/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
