import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "A game's text stays text." }));

export default [
  js.configs.recommended,
  { files: ["page/*.js"], languageOptions: { globals: globals.browser }, rules: { "no-restricted-properties": ["error", ...markup] } },
  { files: ["tests/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
