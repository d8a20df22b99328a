/** Which rows are shown, and in what order. */

import { hasChanged, needsALook } from "./cells";
import type { Cell, Line } from "./types";

export const FILTERS = {
  "All rows": () => true,
  "Not stated": (cell: Cell) => cell.status === "unanswered",
  Changed: hasChanged,
  "Needs a look": needsALook,
  Confirmed: (cell: Cell) => cell.confirmed,
};

export type Filter = keyof typeof FILTERS;

export interface Order {
  /** Among all the columns: the row's own, and then the questions. */
  position: number;
  descending: boolean;
}

const HOURS_IN: Record<string, number> = { hour: 1, day: 24, week: 168, month: 730, year: 8760 };
const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

export function arranged(lines: Line[], search: string, filter: Filter, order: Order | null) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const kept = lines.filter((line) => line.cells.some(FILTERS[filter]) && has(line, words));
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

function has({ values, cells }: Line, words: string[]) {
  if (words.length === 0) return true;
  const text = [...values, ...cells.map((cell) => cell.text)].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

function keyOf({ values, cells }: Line, position: number) {
  if (position < values.length) return values[position] || null;
  const { value = null, unit = "", text = null } = cells[position - values.length] ?? {};
  if (Array.isArray(value)) return value.join("; ");
  return typeof value === "number" ? value * (HOURS_IN[unit] ?? 1) : (value ?? text);
}
