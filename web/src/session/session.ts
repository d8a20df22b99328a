import { createContext, use } from "react";

import type { Api } from "@/api/client";

export interface Session {
  user: string;
  /** Whether the server is a team’s, and so not the user’s own machine. */
  team: boolean;
  api: Api;
  /** The user's own OpenAI key, which lives in this tab alone. */
  ownKey: string | null;
  setOwnKey(key: string | null): void;
  signOut(): void;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession() {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionGate above it.");
  return session;
}
