import { Flag, MessageCircle } from "lucide-react";
import { useMemo } from "react";

import type { Plan } from "@/api/types";
import { cn } from "@/lib/cn";
import { useWidth } from "@/lib/use-width";

import { ANSWER, edgesOf, TASK } from "./edges";
import { draw } from "./layout";
import { StepNode } from "./step-node";

const ENDS = [
  { id: TASK, label: "Task", icon: MessageCircle },
  { id: ANSWER, label: "Answer", icon: Flag },
];

export function PlanGraph({ plan }: { plan: Plan }) {
  const [measure, room] = useWidth();
  // A run is read anew at each event, but the layout only has to change with its edges.
  const edges = JSON.stringify(edgesOf(plan));
  const drawing = useMemo(() => (room ? draw(JSON.parse(edges), room) : null), [edges, room]);

  const statuses = new Map(plan.steps.map((step) => [step.id, step.status]));
  const answered = plan.answer_from.some((id) => statuses.get(id) === "done");
  statuses.set(TASK, "done").set(ANSWER, answered ? "done" : "pending");

  return (
    <div
      ref={measure}
      role="group"
      aria-label="Plan graph"
      className="max-h-96 overflow-auto dotted px-3 pt-2 pb-5"
    >
      {drawing && (
        <div className="relative mx-auto" style={{ width: drawing.width, height: drawing.height }}>
          <svg aria-hidden className="absolute size-full overflow-visible fill-none stroke-[1.5]">
            {drawing.lines.map(({ from, to, path }) => {
              const flowed = statuses.get(from) === "done" && statuses.get(to) !== "pending";
              const flowing = statuses.get(to) === "running";
              return (
                <path
                  key={`${from} ${to}`}
                  d={path}
                  className={cn(
                    flowed || flowing ? "stroke-primary" : "stroke-input",
                    flowing && "animate-flow [stroke-dasharray:5]",
                  )}
                />
              );
            })}
          </svg>
          {ENDS.map(({ id, label, icon: Icon }) => (
            <span
              key={id}
              title={label}
              style={drawing.boxes.get(id)}
              className={cn(
                "absolute grid place-items-center rounded-full border",
                statuses.get(id) === "done"
                  ? "border-primary bg-primary-soft text-primary"
                  : "border-input bg-card text-muted-foreground",
              )}
            >
              <Icon className="size-3.5" />
            </span>
          ))}
          {plan.steps.map((step) => (
            <StepNode key={step.id} step={step} box={drawing.boxes.get(step.id)} />
          ))}
        </div>
      )}
    </div>
  );
}
