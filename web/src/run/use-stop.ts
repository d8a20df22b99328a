import { bodyOf, ofRun } from "@/api/client";
import type { Run } from "@/api/types";
import { useStoreRun } from "@/api/use-store-run";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

export function useStop() {
  const { api } = useSession();
  const storeRun = useStoreRun();
  return useAction((run: Run) =>
    bodyOf(api.POST("/api/v1/runs/{run_id}/cancel", ofRun(run.id))).then(storeRun),
  );
}
