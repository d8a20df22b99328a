import { Pencil } from "lucide-react";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { useKept } from "@/lib/use-kept";

import { Approve } from "./approve";
import { type Draft, draftsOf } from "./drafts";
import { ExactArguments } from "./exact-arguments";
import { PlanEditor } from "./plan-editor";
import type { Replying, Script } from "./request";

export function PlanReview({ script, ...replying }: Replying & { script: Script }) {
  const { name, reply, busy } = replying;
  const [drafts, setDrafts] = useKept<Draft[]>(name);
  if (drafts) {
    return <PlanEditor script={script} drafts={drafts} setDrafts={setDrafts} {...replying} />;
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
        <Approve {...replying} />
        <Button variant="outline" disabled={busy} onClick={() => setDrafts(draftsOf(script))}>
          <Pencil /> Edit
        </Button>
        <Button variant="outline" disabled={busy} onClick={() => reply({ decision: "reject" })}>
          Reject
        </Button>
      </div>
    </>
  );
}
