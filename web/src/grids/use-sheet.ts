import useSWR, { unstable_serialize as serialize, useSWRConfig } from "swr";

import { bodyOf } from "@/api/client";
import { PROGRESS_POLL_MS } from "@/api/queries";
import { useSettled } from "@/lib/use-settled";
import { useSession } from "@/session/session";

import { type GridContents, type Line, ofGrid, type Playbook, type Sheet } from "./types";

/** A command in a terminal may begin to fill it. */
const IDLE_POLL_MS = 5000;

/** A guest's page is to close as soon as the grid is no longer shared. */
const pollAfter = (sheet?: Sheet) =>
  sheet?.status === "filling" || sheet?.shared_by ? PROGRESS_POLL_MS : IDLE_POLL_MS;

/** A grid, kept up to date by asking only for the cells that have changed. */
export function useSheet(grid_id: string) {
  const { api } = useSession();
  const { cache } = useSWRConfig();
  const key = ["grids", grid_id];

  async function read() {
    const known: Sheet | undefined = cache.get(serialize(key))?.data;
    const params = { path: { grid_id }, query: { since: known?.revision ?? 0 } };
    return merged(known?.lines ?? [], await bodyOf(api.GET("/api/v1/grids/{grid_id}", { params })));
  }

  // SWR's own comparison would hash every cell each second.
  return useSWR<Sheet, Error>(key, read, { refreshInterval: pollAfter, compare: Object.is });
}

/** A line that has not changed stays the same object, so that it is not drawn again. */
function merged(known: Line[], { rows, assigned, cells, ...grid }: GridContents): Sheet {
  if (!rows && cells.length === 0) return { ...grid, lines: known };
  const lines = rows?.map((values, row): Line => ({ row, values, cells: [] })) ?? [...known];
  for (const cell of cells) {
    const line = lines[cell.row];
    if (!line) continue;
    const assignee = assigned ? assigned[cell.row_id] : line.assignee;
    lines[cell.row] = { ...line, assignee, cells: line.cells.toSpliced(cell.column, 1, cell) };
  }
  return { ...grid, lines };
}

/** What each column has learned. It is read again when a review or a filling has ended. */
export function useLearning({ id, status, revision }: Sheet) {
  const { api } = useSession();
  const settled = useSettled(status === "filling" ? status : String(revision));
  const read = () => bodyOf(api.GET("/api/v1/grids/{grid_id}/learning", ofGrid(id)));
  return useSWR(["memories", "of grid", id, settled], read, { keepPreviousData: true }).data ?? [];
}

export function usePlaybooks() {
  const { api } = useSession();
  return useSWR<Playbook[], Error>(["grids", "playbooks"], () =>
    bodyOf(api.GET("/api/v1/playbooks")),
  );
}
