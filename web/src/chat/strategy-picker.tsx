import { ChevronDown, GitFork } from "lucide-react";

import type { Strategy } from "@/api/types";
import { Button } from "@/components/ui/button";
import { Popover, PopoverContent, PopoverTrigger } from "@/components/ui/popover";
import { useStored } from "@/lib/use-stored";
import { useSession } from "@/session/session";

const STRATEGIES: Record<Strategy, { label: string; about: string }> = {
  auto: { label: "Auto", about: "Replays if it can, and tries more only when a plan falls short." },
  single: { label: "Single", about: "One plan. The cheapest." },
  candidates: { label: "Candidates", about: "Runs several plans, and keeps the best." },
  tree: { label: "Tree", about: "A critic checks each step. It backtracks from weak ones." },
  graph: { label: "Graph", about: "As Tree, and no call is paid for twice." },
  mcts: { label: "MCTS", about: "As Graph, led by how your patterns have done." },
};
const NAMES = Object.keys(STRATEGIES) as Strategy[];

/** How this user's next task searches for a plan. A costly choice lasts only as long as the tab. */
export function useStrategy() {
  const { user } = useSession();
  const [stored, store] = useStored("sessionStorage", `planlearn.strategy.${user}`);
  return [NAMES.find((name) => name === stored) ?? "auto", store] as const;
}

export function StrategyPicker() {
  const [strategy, choose] = useStrategy();
  const { label } = STRATEGIES[strategy];
  return (
    <Popover>
      <PopoverTrigger asChild>
        <Button
          variant={strategy === "auto" ? "ghost" : "chosen"}
          size="sm"
          aria-label={`Strategy: ${label}`}
        >
          <GitFork /> <span className="max-sm:hidden">{label}</span>
          <ChevronDown className="size-3 max-sm:hidden" />
        </Button>
      </PopoverTrigger>
      <PopoverContent side="top" aria-label="Strategy" className="w-84">
        <fieldset>
          <legend className="sr-only">How to search for a plan</legend>
          {NAMES.map((name) => (
            <label
              key={name}
              className="flex cursor-pointer items-start gap-2.5 rounded-lg p-2 hover:bg-muted"
            >
              <input
                type="radio"
                name="strategy"
                checked={name === strategy}
                onChange={() => choose(name)}
                className="mt-0.5 size-4 shrink-0 accent-primary"
              />
              <span>
                <span className="font-medium">{STRATEGIES[name].label}</span>
                <span className="block text-xs text-muted-foreground">
                  {STRATEGIES[name].about}
                </span>
              </span>
            </label>
          ))}
        </fieldset>
      </PopoverContent>
    </Popover>
  );
}
