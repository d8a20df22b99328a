import { bodyOf } from "@/api/client";
import { useRefresh } from "@/api/queries";
import { useSession } from "@/session/session";

import { isOpen } from "../cells";
import { type Cell, ofCell, ofGrid } from "../types";

const CELL = "/api/v1/grids/{grid_id}/cells/{row}/{column}";
/** So that a request stays within the server's limit. */
const AT_ONCE = 1000;

export interface Said {
  text: string | null;
  note?: string;
  quotes?: string[];
}

/** Takes back what was just done. */
export type Undo = () => Promise<unknown>;

/** What a person can do to cells. Each has been stored, and is shown, when it returns. */
export function useReview(gridId: string) {
  const { api, user } = useSession();
  const refresh = useRefresh("grids");
  const shown = <Result>(call: Promise<Result>) => call.finally(refresh);
  const put = (cell: Cell, body: Said & { edits: number }) =>
    bodyOf(api.PUT(CELL, { ...ofCell(gridId, cell), body }));
  const release = (cell: Cell) =>
    api.DELETE(CELL, {
      params: { ...ofCell(gridId, cell).params, query: { restore: true, edits: cell.edits } },
    });
  const mark = (cell: Cell, flagged: boolean) =>
    shown(api.PUT(`${CELL}/flag`, { ...ofCell(gridId, cell), body: { flagged } }));

  async function confirm(cell: Cell, said: Said): Promise<Undo> {
    const after = await shown(put(cell, { ...said, edits: cell.edits }));
    const quotes = cell.evidence.map(({ quote }) => quote);
    const note = cell.confirmed_by === user ? cell.review_note : "";
    const before = { text: cell.text, note, quotes, edits: after.edits };
    // To confirm an outdated answer again would say that it holds.
    const isSound = cell.confirmed && !cell.outdated;
    return () => shown<unknown>(isSound ? put(cell, before) : release(after));
  }

  async function confirmAll(cells: Cell[]): Promise<Undo> {
    const open = cells.filter(isOpen);
    const done: Cell[] = [];
    for (let start = 0; start < open.length; start += AT_ONCE) {
      const some = open.slice(start, start + AT_ONCE);
      const body = some.map(({ row_id, column_id, text }) => ({ row_id, column_id, text }));
      const call = api.POST("/api/v1/grids/{grid_id}/confirmations", { ...ofGrid(gridId), body });
      done.push(...(await shown(bodyOf(call))));
    }
    return () => shown(Promise.all(done.map(release)));
  }

  async function flag(cell: Cell): Promise<Undo> {
    await mark(cell, !cell.flagged);
    return () => mark(cell, cell.flagged);
  }

  return { confirm, confirmAll, flag, release: (cell: Cell) => shown(release(cell)) };
}
