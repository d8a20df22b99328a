import { useRef, useState } from "react";

import { ApiError } from "@/api/client";
import { useRefresh } from "@/api/queries";
import { QuotaDialog } from "@/chat/quota-dialog";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { type Fill, ofGrid } from "./types";

/** Begins a filling. When the free runs do not cover it, `dialog` asks for the user's key. */
export function useFill(gridId: string) {
  const { api, ownKey } = useSession();
  const refresh = useRefresh("grids", "account");
  const [refused, setRefused] = useState<{ request: Fill; reason: string } | null>(null);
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
    send(request, ownKey);
  }

  const dialog = refused && (
    <QuotaDialog
      reason={refused.reason}
      onKey={(key) => send(refused.request, key)}
      onDismiss={() => setRefused(null)}
      returnFocusTo={opener}
    />
  );
  return { fill, busy, dialog };
}
