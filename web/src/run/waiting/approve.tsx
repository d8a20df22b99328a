import { Button } from "@/components/ui/button";

import type { Replying } from "./request";

/** The second half of a double click would land on the next request, which nobody has read. */
export function Approve({ reply, busy }: Replying) {
  return (
    <Button disabled={busy} onClick={({ detail }) => detail < 2 && reply({ decision: "approve" })}>
      Approve
    </Button>
  );
}
