import { useState } from "react";

import { type ApiError, bodyOf } from "@/api/client";
import type { NewRun } from "@/api/types";
import { useStoreRun } from "@/api/use-store-run";
import { useSession } from "@/session/session";

import { conversationHref } from "./address";

export type Request = Pick<NewRun, "task" | "verify" | "sources" | "web" | "review" | "strategy">;

/** Starts runs in a conversation. A refused request is kept, so that it can be sent again. */
export function useAsk(conversationId: string | null, onStarted: (request: Request) => void) {
  const { api, ownKey } = useSession();
  const storeRun = useStoreRun();
  const [sending, setSending] = useState(false);
  const [refused, setRefused] = useState<{ request: Request; error: ApiError } | null>(null);

  async function ask(request: Request, key = ownKey) {
    setSending(true);
    setRefused(null);
    try {
      const body = { ...request, conversation_id: conversationId, openai_api_key: key };
      const run = await bodyOf(api.POST("/api/v1/runs", { body }));
      storeRun(run);
      const address = conversationHref(run.conversation_id);
      history[conversationId ? "replaceState" : "pushState"](null, "", address);
      onStarted(request);
    } catch (error) {
      setRefused({ request, error: error as ApiError });
    } finally {
      setSending(false);
    }
  }

  return { ask, sending, refused, dismiss: () => setRefused(null) };
}
