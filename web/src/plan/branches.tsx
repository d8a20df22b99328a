import { Check, CornerDownRight } from "lucide-react";

import type { Plan, Run } from "@/api/types";
import { Badge } from "@/components/ui/badge";
import { percent } from "@/lib/format";

/** Every plan that the run has tried, in that order. */
const branchesOf = (run: Run) =>
  [...run.earlier_plans, run.plan].sort((a, b) => a.branch.number - b.branch.number);

/** Each branch after its parent, with how deep it lies. */
function asTree(plans: Plan[], parent: number | null = null, depth = 0): [Plan, number][] {
  return plans
    .filter(({ branch }) => branch.parent === parent)
    .flatMap((plan) => [[plan, depth], ...asTree(plans, plan.branch.number, depth + 1)]);
}

interface Props {
  run: Run;
  shown: Plan;
  onShow: (plan: Plan) => void;
}

/** The search as a tree. Picking a branch shows its steps. */
export function Branches({ run, shown, onShow }: Props) {
  return (
    <ol aria-label="Branches tried" className="space-y-0.5 px-2 pb-2">
      {asTree(branchesOf(run)).map(([plan, depth]) => {
        const { number, change, score, chosen, dropped, shortfall } = plan.branch;
        return (
          <li key={number} style={{ paddingLeft: `${Math.min(depth, 4)}rem` }}>
            <button
              type="button"
              aria-pressed={plan === shown}
              onClick={() => onShow(plan)}
              className="flex w-full cursor-pointer items-start gap-2 rounded-lg px-2 py-1.5 text-left hover:bg-muted aria-pressed:bg-muted"
            >
              {depth > 0 && <CornerDownRight className="mt-0.5 shrink-0 text-muted-foreground" />}
              <span className="min-w-0 flex-1">
                <span className="font-medium">Branch {number}</span>
                {" · "}
                {change || (plan.pattern_id ? "The recalled pattern" : "The first plan")}
                <span className="block text-xs wrap-anywhere text-muted-foreground empty:hidden">
                  {dropped ? `Dropped: ${dropped}` : shortfall}
                </span>
              </span>
              {chosen && (
                <Badge tone="success">
                  <Check /> Kept
                </Badge>
              )}
              {score !== null && (
                <span className="text-xs leading-5 text-muted-foreground tabular-nums">
                  <span className="sr-only">Score</span> {percent(score)}
                </span>
              )}
            </button>
          </li>
        );
      })}
    </ol>
  );
}
