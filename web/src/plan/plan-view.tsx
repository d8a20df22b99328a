import { Brain, ChevronRight, Repeat2 } from "lucide-react";
import { useState } from "react";

import type { Run } from "@/api/types";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { cn } from "@/lib/cn";
import { isGoing } from "@/run/status";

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

/** A run's plan, and those that it gave up before it. */
export function PlanView({ run, openAtFirst }: { run: Run; openAtFirst: boolean }) {
  // On a phone, the graph of a run that has ended would push its answer off the screen.
  const [open, setOpen] = useState(() => openAtFirst && (isGoing(run) || innerWidth >= WIDE_PX));
  const [earlier, setEarlier] = useState<number | null>(null);
  const plan = (earlier !== null && run.earlier_plans[earlier]) || run.plan;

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
        {open &&
          run.earlier_plans.length > 0 &&
          [...run.earlier_plans, run.plan].map((other, index) => (
            <Button
              key={index}
              variant="ghost"
              size="sm"
              aria-pressed={other === plan}
              onClick={() => setEarlier(other === run.plan ? null : index)}
              className="aria-pressed:bg-muted aria-pressed:text-foreground"
            >
              Try {index + 1}
            </Button>
          ))}
        {ORIGINS[plan.origin]}
      </div>
      {run.replan_reason && (
        <p className="px-4 pb-2 text-warning">This plan fell short. {run.replan_reason}</p>
      )}
      {open && <PlanGraph plan={plan} />}
    </div>
  );
}
