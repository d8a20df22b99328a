import { useRef, useState } from "react";

import { ApiError } from "@/api/client";
import { useAccount, useRefresh } from "@/api/queries";
import { QuotaDialog } from "@/chat/quota-dialog";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { type Fill, type Grid, ofGrid } from "./types";

const USUAL_DOLLARS = 5;

export type Filler = ReturnType<typeof useFill>;

/** Fills within the limit that is typed. If the free runs fall short, `dialog` asks for a key. */
export function useFill({ id: gridId, budget, watched }: Grid) {
  const { api, ownKey } = useSession();
  const refresh = useRefresh("grids", "account");
  const [refused, setRefused] = useState<{ request: Fill; reason: string } | null>(null);
  // A watch’s last budget was what its month had left.
  const [most, setMost] = useState(String(watched ? USUAL_DOLLARS : budget.max_cost));
  const isPriced = useAccount().data?.priced || ownKey !== null;
  const opener = useRef<HTMLElement | null>(null);

  const [send, busy] = useAction(async (request: Fill, key: string | null) => {
    setRefused(null);
    try {
      const body = { ...request, openai_api_key: key };
      await api.POST("/api/v1/grids/{grid_id}/fill", { ...ofGrid(gridId), body });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 402)) throw error;
      setRefused({ request, reason: error.message });
    }
    await refresh();
  });

  function fill(request: Fill) {
    opener.current = document.activeElement as HTMLElement;
    send({ ...request, budget: isPriced && most ? { max_cost: Number(most) } : {} }, ownKey);
  }

  const dialog = refused && (
    <QuotaDialog
      reason={refused.reason}
      onKey={(key) => send(refused.request, key)}
      onDismiss={() => setRefused(null)}
      returnFocusTo={opener}
    />
  );
  return { fill, busy, dialog, limit: isPriced ? { most, setMost } : null };
}
