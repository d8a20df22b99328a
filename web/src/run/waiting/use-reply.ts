import { useState, useTransition } from "react";

import { type ApiError, bodyOf, ofRun } from "@/api/client";
import type { Run } from "@/api/types";
import { useStoreRun } from "@/api/use-store-run";
import { useKept } from "@/lib/use-kept";
import { useSession } from "@/session/session";

import type { Reply } from "./request";

/** Replies to the request with this number, and keeps the reason if that is refused. */
export function useReply(run: Run, to: number) {
  const { api, ownKey } = useSession();
  const storeRun = useStoreRun();
  const [busy, start] = useTransition();
  const [refusal, setRefusal] = useState<string | null>(null);
  const name = `reply.${run.id}.${to}`;
  const [, keep] = useKept(name);

  async function send(reply: Reply) {
    const body = { to, openai_api_key: run.options.own_key ? ownKey : null, ...reply };
    try {
      storeRun(await bodyOf(api.POST("/api/v1/runs/{run_id}/reply", { ...ofRun(run.id), body })));
      keep(null);
    } catch (thrown) {
      const error = thrown as ApiError;
      setRefusal(error.message);
      // It may have been answered elsewhere.
      if (error.status === 409) {
        await bodyOf(api.GET("/api/v1/runs/{run_id}", ofRun(run.id))).then(storeRun, () => {});
      }
    }
  }

  return { name, reply: (reply: Reply) => start(() => send(reply)), busy, refusal };
}
