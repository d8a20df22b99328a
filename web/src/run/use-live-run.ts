import { useRef, useState } from "react";

import { bodyOf, ofRun } from "@/api/client";
import type { Run } from "@/api/types";
import { useEvents } from "@/api/use-events";
import { useStoreRun } from "@/api/use-store-run";
import { coalesced } from "@/lib/coalesced";
import { useSession } from "@/session/session";

import { isGoing } from "./status";

type DraftChange = { append: string } | { replace: string };

/**
 * Keeps a run up to date while it goes, and gives its unchecked draft. Events only say that the
 * run has changed: it is then read again, so there is no second copy of the server's logic here.
 */
export function useLiveRun(run: Run) {
  const { api } = useSession();
  const storeRun = useStoreRun();
  const [draft, setDraft] = useState("");
  const refresh = useRef(async () => {});

  useEvents(isGoing(run) ? `/api/v1/runs/${run.id}/events?drafts=true` : null, {
    onOpen(signal) {
      setDraft("");
      refresh.current = coalesced(() =>
        bodyOf(api.GET("/api/v1/runs/{run_id}", { ...ofRun(run.id), signal })).then(
          storeRun,
          // The stream fails with it, says so, and reads the run again when it reconnects.
          () => {},
        ),
      );
      void refresh.current();
    },
    onEvent({ event, data }) {
      if (event === "planned") setDraft("");
      if (event !== "draft") return void refresh.current();
      const change: DraftChange = JSON.parse(data);
      setDraft((text) => ("append" in change ? text + change.append : change.replace));
    },
  });

  return isGoing(run) ? draft : "";
}
