/** Which rows are shown, and in what order. */

import { number } from "@/lib/format";

import { hasChanged, isOpen, isUnsure, shown } from "./cells";
import type { Cell, Line } from "./types";

export const FILTERS = {
  "All rows": () => true,
  "Not stated": (cell: Cell) => cell.status === "unanswered",
  Changed: hasChanged,
  "Needs a look": (cell: Cell) => cell.needs_a_look,
  "Under 75% sure": isUnsure,
  Flagged: (cell: Cell) => cell.flagged,
  "Not reviewed": isOpen,
  Confirmed: (cell: Cell) => cell.confirmed,
};

export type Filter = keyof typeof FILTERS;

/** The rows that have this value in this column. */
export interface Only {
  column_id: string;
  value: string;
}

export interface Order {
  /** Among all the columns: the row's own, and then the questions. */
  position: number;
  descending: boolean;
}

const HOURS_IN: Record<string, number> = { hour: 1, day: 24, week: 168, month: 730, year: 8760 };
const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

export function arranged(
  lines: Line[],
  search: string,
  filter: Filter,
  only: Only | null,
  order: Order | null,
) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const kept = lines.filter(
    (line) =>
      line.cells.some(FILTERS[filter]) &&
      has(line, words) &&
      (!only ||
        line.cells.some((one) => one.column_id === only.column_id && valueOf(one) === only.value)),
  );
  if (!order) return kept;
  const sign = order.descending ? -1 : 1;
  return kept
    .map((line) => ({ line, key: keyOf(line, order.position) }))
    .sort(({ key: one }, { key: other }) => {
      // Blanks come last, whichever way it is sorted.
      if (one === null || other === null) return Number(one === null) - Number(other === null);
      if (typeof one === "number" && typeof other === "number") return sign * (one - other);
      if (typeof one !== typeof other) return typeof one === "number" ? -1 : 1;
      return sign * collator.compare(String(one), String(other));
    })
    .map(({ line }) => line);
}

/** "Thirty (30) days" and "30 days" are one value. */
export function valueOf(cell: Cell) {
  const { type, value, unit } = cell;
  if (type === "date") return String(value);
  if (typeof value !== "number") return shown(cell);
  return `${number(value)} ${unit}${unit in HOURS_IN && value !== 1 ? "s" : ""}`.trim();
}

/** The commonest first. */
export function countsOf(lines: Line[], column: number) {
  const counts = new Map<string, number>();
  for (const value of lines.flatMap(({ cells }) => cells.slice(column, column + 1).map(valueOf)))
    counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, one], [, other]) => other - one);
}

function has({ values, cells }: Line, words: string[]) {
  if (words.length === 0) return true;
  const text = [...values, ...cells.flatMap((cell) => [cell.text, cell.evidence[0]?.title])]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

function keyOf({ values, cells }: Line, position: number) {
  if (position < values.length) return values[position] || null;
  const { value = null, unit = "", text = null } = cells[position - values.length] ?? {};
  if (Array.isArray(value)) return value.join("; ");
  return typeof value === "number" ? value * (HOURS_IN[unit] ?? 1) : (value ?? text);
}
