import type { Cell, Grid, Question } from "./types";

const IN_PLACE_OF_A_VALUE: Record<Cell["status"], string> = {
  pending: "Not asked yet",
  running: "Reading…",
  answered: "",
  unanswered: "Not stated",
  partial: "Out of budget",
  failed: "Failed",
  cancelled: "Cancelled",
};

const MISSING = { absent: "Not stated", not_found: "Not found", unverified: "Not verified" };

export const TYPES: Record<NonNullable<Question["type"]>, string> = {
  text: "Text",
  yes_no: "Yes or no",
  number: "Number",
  money: "Money",
  date: "Date",
  duration: "Duration",
  choice: "Choice",
  list: "List",
};

export const shown = ({ text, missing, status }: Cell) =>
  text ?? (missing ? MISSING[missing] : IN_PLACE_OF_A_VALUE[status]);

export const isSettled = ({ status }: Cell) => status === "answered" || status === "unanswered";

export const hasChanged = (cell: Cell) => cell.previous !== null && isSettled(cell);

/** It failed, its sources disagree, a reply was refused, or a confirmation no longer holds. */
export const needsALook = (cell: Cell) =>
  cell.outdated ||
  cell.set_aside !== null ||
  cell.missing === "unverified" ||
  (!cell.confirmed && cell.status !== "unanswered" && cell.note !== "");

export function tally({ counts }: Grid) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const left = (counts.pending ?? 0) + (counts.running ?? 0);
  return { total, left, done: total - left };
}
