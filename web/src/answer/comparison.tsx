import type { AnswerTable, Run } from "@/api/types";

import { Cited } from "./cited";

export function Comparison({ run, table }: { run: Run; table: AnswerTable }) {
  return (
    <div
      role="region"
      aria-label="Comparison"
      tabIndex={0}
      className="overflow-auto rounded-xl border bg-card"
    >
      <table className="w-full text-left wrap-normal">
        <thead className="bg-muted text-xs text-muted-foreground">
          <tr>
            <td />
            {table.columns.map((column, position) => (
              <th key={position} scope="col" className="px-3 py-2 font-semibold">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map(({ heading, cells }, index) => (
            <tr key={index} className="border-t align-top">
              <th scope="row" className="px-3 py-2 font-medium">
                {heading}
              </th>
              {cells.map((cell, position) => (
                <td key={position} className="px-3 py-2">
                  <Cited run={run} statement={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
