import { CircleCheck, CircleDashed, CircleSlash, CircleX, LoaderCircle } from "lucide-react";

import type { Step } from "@/api/types";
import { Dialog, DialogContent, DialogTrigger } from "@/components/ui/dialog";
import { cn } from "@/lib/cn";
import { duration } from "@/lib/format";

import type { Box } from "./layout";
import { StepDetails } from "./step-details";

const LOOKS = {
  pending: {
    icon: CircleDashed,
    ink: "text-muted-foreground",
    frame: "border-dashed border-input shadow-none",
  },
  running: {
    icon: LoaderCircle,
    ink: "animate-spin text-primary",
    frame: "border-primary ring-3 ring-primary/15",
  },
  done: { icon: CircleCheck, ink: "text-primary", frame: "border-input/70" },
  failed: { icon: CircleX, ink: "text-warning", frame: "border-warning/60" },
  skipped: { icon: CircleSlash, ink: "text-muted-foreground", frame: "border-dashed shadow-none" },
};

export function StepNode({ step, box }: { step: Step; box?: Box }) {
  const { icon: Icon, ink, frame } = LOOKS[step.status];
  return (
    <Dialog>
      <DialogTrigger
        style={box}
        className={cn(
          "@container absolute flex flex-col justify-center gap-0.5 rounded-xl border bg-card px-3 text-left shadow-card transition-colors *:max-w-full hover:border-primary",
          frame,
        )}
      >
        <span className="flex w-full items-center gap-1.5 text-[0.6875rem] leading-4 text-muted-foreground">
          <Icon className={cn("size-3.5", ink)} />
          <span className="flex-1 truncate font-medium">
            {step.id} · {step.tool}
          </span>
          <span className="sr-only">{step.status}</span>
          {step.usage.seconds > 0 && (
            <span className="shrink-0 tabular-nums @max-[10rem]:hidden">
              {duration(step.usage.seconds)}
            </span>
          )}
        </span>
        <span className="line-clamp-2 text-[0.8125rem] leading-4 @max-[10rem]:line-clamp-4">
          {step.label}
        </span>
        {step.result && (
          <span className="truncate text-[0.8125rem] font-semibold text-primary">
            {step.result}
          </span>
        )}
        {step.problem && <span className="truncate text-xs text-warning">{step.problem}</span>}
      </DialogTrigger>
      <DialogContent place="right">
        <StepDetails step={step} />
      </DialogContent>
    </Dialog>
  );
}
