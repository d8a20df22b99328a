import type { ReactNode } from "react";

import { cn } from "@/lib/cn";

interface Props {
  label: string;
  columns: string[];
  rows: { heading?: string; cells: ReactNode[] }[];
  /** Whether the column at this position holds figures. */
  isNumeric?: (position: number) => boolean;
  className?: string;
}

export function Table({ label, columns, rows, isNumeric, className }: Props) {
  const hasHeadings = rows.some(({ heading }) => heading !== undefined);
  const look = (position: number) =>
    cn("px-3 py-2", isNumeric?.(position) && "text-right tabular-nums");
  return (
    <div
      role="region"
      aria-label={label}
      tabIndex={0}
      className={cn("overflow-auto rounded-xl border bg-card", className)}
    >
      <table className="w-full text-left wrap-normal">
        <thead className="sticky top-0 bg-muted text-xs text-muted-foreground">
          <tr>
            {hasHeadings && <td />}
            {columns.map((column, position) => (
              <th key={position} scope="col" className={cn(look(position), "font-semibold")}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ heading, cells }, index) => (
            <tr key={index} className="border-t align-top">
              {hasHeadings && (
                <th scope="row" className="px-3 py-2 font-medium">
                  {heading}
                </th>
              )}
              {cells.map((cell, position) => (
                <td key={position} className={look(position)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
