import { bodyOf, ofRun } from "@/api/client";
import type { Run } from "@/api/types";
import { useStoreRun } from "@/api/use-store-run";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";
import { KeyForm } from "@/settings/key-form";

import { useStop } from "./use-stop";

export function KeyWanted({ run }: { run: Run }) {
  const { api, ownKey } = useSession();
  const storeRun = useStoreRun();
  const [stop] = useStop();
  const [reply, replying] = useAction((openai_api_key: string) =>
    bodyOf(
      api.POST("/api/v1/runs/{run_id}/reply", { ...ofRun(run.id), body: { openai_api_key } }),
    ).then(storeRun),
  );

  return (
    <Card className="space-y-3 p-5">
      <h3 className="font-serif text-xl">This run is waiting for your key</h3>
      <p className="text-muted-foreground">
        The server restarted, and it never stores a key. The run will go on from where it was.
      </p>
      {!ownKey && <KeyForm action="Continue" onKey={reply} />}
      <div className="flex gap-2">
        {ownKey && (
          <Button disabled={replying} onClick={() => reply(ownKey)}>
            Continue with my key
          </Button>
        )}
        <Button variant="outline" onClick={() => stop(run)}>
          Stop
        </Button>
      </div>
    </Card>
  );
}
