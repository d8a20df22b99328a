import type { Cell, Grid } from "./types";

const IN_PLACE_OF_A_VALUE: Record<Cell["status"], string> = {
  pending: "Not asked yet",
  running: "Reading…",
  answered: "",
  unanswered: "Not stated",
  partial: "Out of budget",
  failed: "Failed",
  cancelled: "Cancelled",
};

export const shown = (cell: Cell) => cell.text ?? IN_PLACE_OF_A_VALUE[cell.status];

export const isSettled = ({ status }: Cell) => status === "answered" || status === "unanswered";

export const hasChanged = (cell: Cell) => cell.previous !== null && isSettled(cell);

/** It failed, its sources disagree, or they changed after it was confirmed. */
export const needsALook = (cell: Cell) =>
  cell.outdated || (!cell.confirmed && cell.status !== "unanswered" && cell.note !== "");

export function tally({ counts }: Grid) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const left = (counts.pending ?? 0) + (counts.running ?? 0);
  return { total, left, done: total - left };
}
