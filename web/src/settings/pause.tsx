import { useId } from "react";

import { useChangeLearning } from "@/api/use-change-learning";
import { useAction } from "@/lib/use-action";
import { WHILE_PAUSED } from "@/memory/paused";

export function Pause({ paused }: { paused: boolean }) {
  const [change] = useAction(useChangeLearning());
  const id = useId();
  return (
    <div className="flex items-center justify-between gap-4">
      <div>
        <label htmlFor={id} className="font-medium">
          Pause learning
        </label>
        <p className="text-xs leading-relaxed text-muted-foreground">{WHILE_PAUSED}</p>
      </div>
      <button
        id={id}
        role="switch"
        aria-checked={paused}
        onClick={() => change({ paused: !paused })}
        className="group h-6 w-11 shrink-0 rounded-full bg-muted-foreground/70 p-0.5 transition-colors aria-checked:bg-primary"
      >
        <span className="block size-5 rounded-full bg-card transition-transform group-aria-checked:translate-x-5" />
      </button>
    </div>
  );
}
