import { Play, RefreshCw, Square } from "lucide-react";
import { useState } from "react";

import { useRefresh } from "@/api/queries";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Input } from "@/components/ui/input";
import { Progress } from "@/components/ui/progress";
import { counted, dollars, number } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { tally } from "./cells";
import { type Fill, type Grid, ofGrid } from "./types";

interface Props {
  grid: Grid;
  busy: boolean;
  onFill: (request: Fill) => void;
}

/** How far the grid is, what the rest should take, and what can be done next. */
export function Filling({ grid, busy, onFill }: Props) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const [stop, stopping] = useAction(() =>
    api.POST("/api/v1/grids/{grid_id}/stop", ofGrid(grid.id)).then(refresh),
  );
  const [most, setMost] = useState(String(grid.budget.max_cost));
  const { total, left, done } = tally(grid);
  const fill = (preview: boolean) =>
    onFill({ preview, budget: most ? { max_cost: Number(most) } : {} });

  return (
    <Card className="flex flex-wrap items-center gap-x-6 gap-y-3 px-5 py-4">
      <div className="min-w-56 flex-1 space-y-2">
        <Progress label={`${number(done)} of ${counted(total, "cell")}`} share={done / total} />
        <p className="text-xs leading-relaxed text-muted-foreground empty:hidden">
          {[grid.message, left > 0 && theRest(grid), spent(grid)].filter(Boolean).join(" ")}
        </p>
      </div>
      {grid.status === "filling" ? (
        <Button variant="outline" disabled={stopping} onClick={() => stop()}>
          <Square /> Stop
        </Button>
      ) : (
        <div className="flex flex-wrap items-center gap-2">
          <label className="mr-2 flex items-center gap-2 whitespace-nowrap text-muted-foreground">
            Spend at most $
            <Input
              type="number"
              min={0}
              step="any"
              value={most}
              onChange={(event) => setMost(event.target.value)}
              className="h-9 w-20"
            />
          </label>
          {done === 0 && (
            <Button disabled={busy} onClick={() => fill(true)}>
              <Play /> Try the first rows
            </Button>
          )}
          <Button
            variant={done > 0 && left > 0 ? "default" : "outline"}
            disabled={busy}
            onClick={() => fill(false)}
          >
            {left === 0 && <RefreshCw />}
            {left === 0 ? "Redo what has changed" : `Fill ${counted(left, "cell")}`}
          </Button>
        </div>
      )}
    </Card>
  );
}

function theRest(grid: Grid) {
  const { estimate } = grid;
  if (!estimate) return null;
  const share = tally(grid).left / estimate.cells;
  const tokens = counted(Math.round(estimate.tokens * share), "token");
  const cost = estimate.cost_usd === null ? "an unknown cost" : dollars(estimate.cost_usd * share);
  return `The rest should take about ${roughly(estimate.seconds * share)}, ${tokens} and ${cost}.`;
}

function spent({ spent: { input_tokens, output_tokens, cost_usd } }: Grid) {
  const tokens = input_tokens + output_tokens;
  const cost = cost_usd ? ` and ${dollars(cost_usd)}` : "";
  return tokens > 0 && `This filling has used ${counted(tokens, "token")}${cost}.`;
}

function roughly(seconds: number) {
  if (seconds < 90) return counted(Math.max(Math.round(seconds), 1), "second");
  if (seconds < 5400) return counted(Math.round(seconds / 60), "minute");
  return `${(seconds / 3600).toFixed(1)} hours`;
}
