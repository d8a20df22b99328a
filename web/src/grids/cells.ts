import type { Cell, Grid, Line, Question } from "./types";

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

/** It has an answer that nobody has vouched for, or one that no longer holds. */
export const isOpen = (cell: Cell) => isSettled(cell) && (!cell.confirmed || cell.outdated);

export const isUnsure = (cell: Cell) => !cell.confirmed && (cell.confidence ?? 1) < 0.75;

/** A folder's row is called what its document is, once that has been read. */
export function nameOf({ values, cells }: Line, { folder }: Grid) {
  const [name = "", path = ""] = values;
  if (folder === null || path.endsWith("/")) return name;
  const quotes = cells.flatMap(({ evidence }) => evidence);
  return quotes.find(({ source }) => source.endsWith(path))?.title || name;
}

export function tally({ counts }: Grid) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const left = (counts.pending ?? 0) + (counts.running ?? 0);
  return { total, left, done: total - left };
}
