import { LoaderCircle } from "lucide-react";

import { PROGRESS_POLL_MS, useAccount } from "@/api/queries";
import type { Run } from "@/api/types";
import { Progress } from "@/components/ui/progress";
import { bytes } from "@/lib/format";

/** What a run waits for before its first stage: its turn, or the model. */
export function Starting({ run }: { run: Run }) {
  const loading = useAccount(PROGRESS_POLL_MS).data?.loading;
  return (
    <div className="space-y-3 px-4 py-3">
      <p className="flex items-center gap-2 text-muted-foreground">
        <LoaderCircle className="animate-spin" />
        {run.status === "queued" ? "Waiting for its turn…" : "Loading the model…"}
      </p>
      {loading && (
        <Progress
          label={
            loading.unit === "bytes" ? `${loading.label} (${bytes(loading.total)})` : loading.label
          }
          share={loading.done / loading.total}
        />
      )}
    </div>
  );
}
