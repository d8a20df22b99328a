import type { Run } from "@/api/types";
import { cn } from "@/lib/cn";

import { STAGES, type StageState, stateOf } from "./stages";

const LOOKS: Record<StageState, string> = {
  pending: "border-border bg-card text-muted-foreground",
  active: "animate-halo border-primary bg-primary-soft text-primary",
  done: "border-primary bg-primary text-card",
  halted: "border-warning bg-warning-soft text-warning",
};

export function Pipeline({ run }: { run: Run }) {
  return (
    <ol aria-label="Stages" className="grid grid-cols-5 px-1 py-4">
      {STAGES.map(({ stage, label, about, icon: Icon, outcome, remembers }, index) => {
        const state = stateOf(stage, run);
        const working = stage === "execute" ? outcome(run) : "Working…";
        const halted = run.waiting_for ? "Waiting" : "Halted";
        const caption = { pending: "", active: working, done: outcome(run), halted }[state];
        return (
          <li
            key={stage}
            title={about}
            data-state={state}
            aria-current={state === "active" ? "step" : undefined}
            className="relative flex flex-col items-center text-center"
          >
            {index > 0 && (
              <span className="absolute top-4.25 right-[calc(50%+1.5rem)] h-0.5 w-[calc(100%-3rem)] rounded-full bg-border">
                <span
                  className={cn(
                    "block h-full origin-left rounded-full bg-primary transition-transform duration-500",
                    state === "pending" && "scale-x-0",
                  )}
                />
              </span>
            )}
            <span
              className={cn(
                "grid size-9 place-items-center rounded-full border-2 transition-colors duration-300",
                LOOKS[state],
                state === "done" && remembers?.(run) && "border-memory bg-memory",
              )}
            >
              <Icon />
            </span>
            <span
              className={cn(
                "mt-1.5 text-xs font-semibold sm:text-[0.8125rem]",
                state === "pending" && "text-muted-foreground",
              )}
            >
              {label}
            </span>
            <span className="min-h-4 px-2 text-[0.6875rem] leading-4 text-muted-foreground sm:text-xs">
              {caption}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
