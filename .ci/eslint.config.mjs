// The linter is installed outside the source tree, where only `require` looks (through NODE_PATH).
import { createRequire } from "node:module";

const { configs } = createRequire(import.meta.url)("@eslint/js");

export default [
  configs.recommended,
  // The type checker finds undefined names, and it knows the browser's.
  { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off" } },
];
