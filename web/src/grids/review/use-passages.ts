import useSWR from "swr";

import { bodyOf } from "@/api/client";
import { useRun } from "@/api/queries";
import { useSession } from "@/session/session";

import { type Cell, ofCell } from "../types";
import type { Passages } from "./about-cell";

/** A cell's quotes; or if it has none, the passages that come nearest. */
export function usePassages(gridId: string, cell: Cell): Passages[] {
  const { api } = useSession();
  const { data: run } = useRun(cell.run_id);
  const key = cell.evidence.length ? null : ["search", "nearest", cell.row_id, cell.column_id];
  const { data: nearest = [] } = useSWR(key, () =>
    bodyOf(api.GET("/api/v1/grids/{grid_id}/cells/{row}/{column}/nearest", ofCell(gridId, cell))),
  );
  // A quote that was stored without its place may have one in its run.
  const placed = cell.evidence.map(
    (one) => (!one.version && run?.citations.find(({ quote }) => quote === one.quote)) || one,
  );
  return [
    { label: "What it says now", quotes: cell.since?.evidence ?? [] },
    { label: "Evidence", quotes: placed },
    { label: "The nearest passages", quotes: nearest },
  ].filter(({ quotes }) => quotes.length > 0);
}
