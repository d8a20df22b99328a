import type { QueryResult } from "@/api/types";
import { cn } from "@/lib/cn";

import { headings, isNumeric, written } from "./result";

export function ResultTable({ result }: { result: QueryResult }) {
  const side = (position: number) => (isNumeric(result, position) ? "text-right" : "text-left");
  return (
    <div
      role="region"
      aria-label="Result of the query"
      tabIndex={0}
      className="max-h-96 overflow-auto rounded-xl border bg-card"
    >
      <table className="w-full wrap-normal tabular-nums">
        <thead className="sticky top-0 bg-muted text-xs text-muted-foreground">
          <tr>
            {headings(result).map((heading, position) => (
              <th
                key={position}
                scope="col"
                className={cn("px-3 py-2 font-semibold", side(position))}
              >
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {result.rows.map((row, index) => (
            <tr key={index} className="border-t">
              {row.map((cell, position) => (
                <td key={position} className={cn("px-3 py-1.5", side(position))}>
                  {written(cell, result.units[position])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
