import { Pencil } from "lucide-react";
import { useState } from "react";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";

import { ExactArguments } from "./exact-arguments";
import { PlanEditor } from "./plan-editor";
import type { Replying, Script } from "./request";

export function PlanReview({ script, reply, busy }: Replying & { script: Script }) {
  const [editing, setEditing] = useState(false);
  if (editing) {
    return (
      <PlanEditor script={script} reply={reply} busy={busy} onBack={() => setEditing(false)} />
    );
  }
  return (
    <>
      <ol aria-label="Steps" className="space-y-2">
        {script.steps.map(({ id, tool, args }) => (
          <li key={id} className="space-y-2 rounded-xl bg-muted p-4">
            <p className="flex items-center gap-2 font-medium">
              {id} · {tool}
              {script.answer_from.includes(id) && <Badge tone="success">Gives the answer</Badge>}
            </p>
            <ExactArguments args={args} />
          </li>
        ))}
      </ol>
      <div className="flex gap-2">
        <Button disabled={busy} onClick={() => reply({ decision: "approve" })}>
          Approve
        </Button>
        <Button variant="outline" disabled={busy} onClick={() => setEditing(true)}>
          <Pencil /> Edit
        </Button>
        <Button variant="outline" disabled={busy} onClick={() => reply({ decision: "reject" })}>
          Reject
        </Button>
      </div>
    </>
  );
}
