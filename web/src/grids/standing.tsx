import { Badge } from "@/components/ui/badge";
import { number } from "@/lib/format";

import { tally } from "./cells";
import type { Grid } from "./types";

export function Standing({ grid }: { grid: Grid }) {
  const { failed } = grid.counts;
  if (grid.status === "filling") return <Badge>Filling</Badge>;
  if (grid.status === "stopped")
    return <Badge tone="warning">{number(tally(grid).left)} to do</Badge>;
  if (grid.outdated || grid.rows_changed) return <Badge tone="warning">Out of date</Badge>;
  if (failed) return <Badge tone="destructive">{number(failed)} failed</Badge>;
  return <Badge tone="success">Done</Badge>;
}
