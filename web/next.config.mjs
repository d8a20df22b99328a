import { PHASE_DEVELOPMENT_SERVER } from "next/constants.js";

/** @type {import("next").NextConfig} */
const shared = {
  trailingSlash: true,
  // Otherwise `next dev` writes an AGENTS.md into this folder.
  agentRules: false,
  experimental: { agentUpgrade: false },
  turbopack: { root: process.cwd() },
  // `npm run typecheck` does this, so that installing planlearn does not have to wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default function config(phase) {
  return phase === PHASE_DEVELOPMENT_SERVER
    ? { ...shared, env: { SERVER_URL: process.env.SERVER_URL ?? "http://127.0.0.1:8000" } }
    : {
        ...shared,
        env: { SERVER_URL: "" },
        output: "export",
      };
}
