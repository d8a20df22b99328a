import type { QueryResult } from "@/api/types";

type Cell = QueryResult["rows"][number][number];

export const headings = ({ columns, units }: QueryResult) =>
  columns.map((name, position) => (units[position] ? `${name} (${units[position]})` : name));

export const isNumeric = ({ rows }: QueryResult, position: number) =>
  rows.every((row) => row[position] === null || typeof row[position] === "number");

export const isOneValue = ({ columns, rows }: QueryResult) => columns.length * rows.length === 1;

/** A number with no unit is not grouped, since it may be a year or an id. */
export function written(cell: Cell | undefined, unit = "") {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell !== "number") return cell ?? "";
  return cell.toLocaleString("en", {
    useGrouping: unit !== "",
    minimumFractionDigits: /^[A-Z]{3}$/.test(unit) ? 2 : 0,
    maximumFractionDigits: 6,
  });
}
