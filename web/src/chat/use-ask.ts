import { useState } from "react";

import { type ApiError, bodyOf } from "@/api/client";
import type { NewRun } from "@/api/types";
import { useStoreRun } from "@/api/use-store-run";
import { useKept } from "@/lib/use-kept";
import { useSession } from "@/session/session";

import { conversationHref } from "./address";

type Way = Pick<NewRun, "sources" | "web" | "review" | "strategy">;
export type Request = Way & (Pick<NewRun, "task" | "verify"> | { retry: string });

/** `crypto.randomUUID` is missing from a page that a team's server sends over plain HTTP. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Starts runs in a conversation. A refused request is kept, so that it can be sent again. It then
 * has the same key, so if only its reply was lost, that gives the run which it began.
 */
export function useAsk(conversationId: string | null, onStarted: (request: Request) => void) {
  const { api, ownKey } = useSession();
  const storeRun = useStoreRun();
  const [sending, setSending] = useState(false);
  const [refused, setRefused] = useState<{ request: Request; error: ApiError } | null>(null);
  const [unanswered, keep] = useKept<{ sent: string; key: string }>("unanswered");

  function post(request: Request, key: string, openai_api_key?: string | null) {
    const header = { "idempotency-key": key };
    if ("task" in request) {
      const body = { ...request, conversation_id: conversationId, openai_api_key };
      return api.POST("/api/v1/runs", { params: { header }, body });
    }
    const { retry: run_id, ...way } = request;
    const body = { ...way, openai_api_key };
    return api.POST("/api/v1/runs/{run_id}/retry", { params: { header, path: { run_id } }, body });
  }

  async function ask(request: Request, openaiKey = ownKey) {
    const sent = JSON.stringify([conversationId, request]);
    const key = unanswered?.sent === sent ? unanswered.key : newKey();
    keep({ sent, key });
    setSending(true);
    setRefused(null);
    try {
      const run = await bodyOf(post(request, key, openaiKey));
      keep(null);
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
