import type { Account } from "@/api/types";
import { Progress } from "@/components/ui/progress";
import { counted, dollars, number } from "@/lib/format";

export function Usage({
  account: { totals, free_runs, free_runs_used, rate_limits },
}: {
  account: Account;
}) {
  const figures = {
    Runs: number(totals.runs),
    Answered: number(totals.answered),
    Replayed: number(totals.replayed),
    Conversations: number(totals.conversations),
    Tokens: number(totals.tokens),
    "Known cost": dollars(totals.cost_usd),
  };
  return (
    <>
      <dl className="grid grid-cols-3 gap-4">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt className="text-xs text-muted-foreground">{name}</dt>
            <dd className="font-serif text-2xl">{figure}</dd>
          </div>
        ))}
      </dl>
      {free_runs !== null && (
        <Progress
          label={`${free_runs_used} of ${counted(free_runs, "free run")} used`}
          share={free_runs_used < free_runs ? free_runs_used / free_runs : 1}
        />
      )}
      <p className="text-xs text-muted-foreground">
        {rate_limits.length
          ? `Runs are limited to ${rate_limits.join(" and ")}.`
          : "There is no rate limit."}
        {free_runs === null && " There is no quota."}
      </p>
    </>
  );
}
