import { useId } from "react";

import { useChangeLearning } from "@/api/use-change-learning";
import { Switch } from "@/components/ui/switch";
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
      <Switch id={id} on={paused} onClick={() => change({ paused: !paused })} />
    </div>
  );
}
