import { Play, RefreshCw, Square } from "lucide-react";

import { useRefresh } from "@/api/queries";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Input } from "@/components/ui/input";
import { Progress } from "@/components/ui/progress";
import { counted, dollars, number } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { tally } from "./cells";
import { type Grid, ofGrid, type Sheet } from "./types";
import type { Filler } from "./use-fill";
import { WatchBar } from "./watch";

/** How far the grid is, what the rest should take, and what can be done next. */
export function Filling({ grid, filler: { fill, busy, limit } }: { grid: Sheet; filler: Filler }) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const [stop, stopping] = useAction(() =>
    api.POST("/api/v1/grids/{grid_id}/stop", ofGrid(grid.id)).then(refresh),
  );
  const { total, left, done } = tally(grid);
  const isUntried = left > 0 && !grid.lines.some(({ cells }) => cells.some(({ run_id }) => run_id));
  const isBehind = grid.outdated > 0 || grid.rows_changed;

  return (
    <Card className="flex flex-wrap items-center gap-x-6 gap-y-3 px-5 py-4">
      <div className="min-w-56 flex-1 space-y-2">
        <Progress label={`${number(done)} of ${counted(total, "cell")}`} share={done / total} />
        <p className="text-xs leading-relaxed text-muted-foreground empty:hidden">
          {[grid.message, behind(grid), left > 0 && theRest(grid), spent(grid)]
            .filter(Boolean)
            .join(" ")}
        </p>
      </div>
      {grid.status === "filling" ? (
        <Button variant="outline" disabled={stopping} onClick={() => stop()}>
          <Square /> Stop
        </Button>
      ) : (
        <div className="flex flex-wrap items-center gap-2">
          {limit ? (
            <label className="mr-2 flex items-center gap-2 whitespace-nowrap text-muted-foreground">
              Spend at most $
              <Input
                type="number"
                min={0}
                step="any"
                value={limit.most}
                onChange={(event) => limit.setMost(event.target.value)}
                className="h-9 w-20"
              />
            </label>
          ) : (
            <p className="mr-2 max-w-52 text-xs text-muted-foreground">
              The model’s price is not known, so spending cannot be limited.
            </p>
          )}
          {isUntried && (
            <Button disabled={busy} onClick={() => fill({ preview: true })}>
              <Play /> Try the first rows
            </Button>
          )}
          <Button
            variant={!isUntried && (left > 0 || isBehind) ? "default" : "outline"}
            disabled={busy}
            onClick={() => fill({})}
          >
            {left === 0 && <RefreshCw />}
            {left === 0 ? "Redo what has changed" : `Fill ${counted(left, "cell")}`}
          </Button>
        </div>
      )}
      <WatchBar gridId={grid.id} />
    </Card>
  );
}

function behind({ outdated, rows_changed }: Grid) {
  const cells = outdated > 0 && `The sources of ${counted(outdated, "cell")} have changed.`;
  return [cells, rows_changed && "Its folder has other documents now."].filter(Boolean).join(" ");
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
