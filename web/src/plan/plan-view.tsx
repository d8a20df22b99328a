import { Brain, ChevronRight, Repeat2 } from "lucide-react";
import { useState } from "react";

import type { Run } from "@/api/types";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { cn } from "@/lib/cn";
import { isGoing } from "@/run/status";

import { Branches } from "./branches";
import { PlanGraph } from "./plan-graph";

const WIDE_PX = 640;
const ORIGINS = {
  planned: <Badge>Newly planned</Badge>,
  adapted: (
    <Badge tone="memory">
      <Brain /> Planned with help from memory
    </Badge>
  ),
  replayed: (
    <Badge tone="memory">
      <Repeat2 /> Replayed, no planner call
    </Badge>
  ),
};

/** A run's plan, and the other branches of its search. */
export function PlanView({ run, openAtFirst }: { run: Run; openAtFirst: boolean }) {
  // On a phone, the graph of a run that has ended would push its answer off the screen.
  const [chosen, setOpen] = useState<boolean>();
  const [wasInFocus] = useState(openAtFirst);
  const open = chosen ?? (wasInFocus && (isGoing(run) || innerWidth >= WIDE_PX));
  const [picked, pick] = useState<number | null>(null);
  const plan = run.earlier_plans.find(({ branch }) => branch.number === picked) ?? run.plan;
  const searched = run.earlier_plans.length > 0;

  return (
    <div className="bg-background/50">
      <div className="flex flex-wrap items-center gap-1 py-1.5 pr-3 pl-1.5">
        <Button
          variant="ghost"
          size="sm"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="mr-auto"
        >
          <ChevronRight className={cn("transition-transform", open && "rotate-90")} /> Plan
        </Button>
        {searched && <Badge>{run.earlier_plans.length + 1} branches tried</Badge>}
        {ORIGINS[plan.origin]}
      </div>
      {run.replan_reason && (
        <p className="px-4 pb-2 text-warning">Looking for another plan. {run.replan_reason}</p>
      )}
      {open && searched && (
        <Branches run={run} shown={plan} onShow={({ branch }) => pick(branch.number)} />
      )}
      {open && <PlanGraph plan={plan} />}
    </div>
  );
}
