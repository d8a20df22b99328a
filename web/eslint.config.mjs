import vitals from "eslint-config-next/core-web-vitals";
import typescript from "eslint-config-next/typescript";
import { defineConfig, globalIgnores } from "eslint/config";

export default defineConfig([
  ...vitals,
  ...typescript,
  globalIgnores([".next/", "out/", "next-env.d.ts", "src/api/schema.d.ts"]),
  // Text from users, models and sources must never become markup.
  { rules: { "react/no-danger": "error" } },
]);
