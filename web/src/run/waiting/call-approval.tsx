import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";

import { Approve } from "./approve";
import { ExactArguments } from "./exact-arguments";
import type { Replying, RequestOf } from "./request";

export function CallApproval({ call, ...replying }: Replying & { call: RequestOf<"call"> }) {
  const { reply, busy } = replying;
  return (
    <>
      <p className="text-muted-foreground">{call.description}</p>
      <div
        role="region"
        aria-label="What it would be given"
        tabIndex={0}
        className="max-h-[40dvh] overflow-y-auto rounded-xl bg-muted p-4"
      >
        <ExactArguments args={call.arguments} />
      </div>
      {call.warning && <Alert tone="warning">{call.warning}</Alert>}
      <div className="flex gap-2">
        <Approve {...replying} />
        <Button variant="outline" disabled={busy} onClick={() => reply({ decision: "reject" })}>
          Deny
        </Button>
      </div>
    </>
  );
}
