import { ChevronRight } from "lucide-react";

import type { Point } from "@/api/types";
import { number } from "@/lib/format";

import { figure, MEASURES, span } from "./measures";

/** The charts as a table, for a keyboard, a screen reader, or whoever wants the numbers. */
export function Figures({ points }: { points: Point[] }) {
  return (
    <details className="group text-xs">
      <summary className="flex items-center gap-1 rounded-b-2xl px-4 py-2.5 font-medium text-muted-foreground -outline-offset-2 hover:text-foreground [&::-webkit-details-marker]:hidden">
        <ChevronRight className="transition-transform group-open:rotate-90" /> Show as a table
      </summary>
      <div className="overflow-x-auto px-5 pb-3">
        <table aria-label="Learning curve" className="w-full text-right wrap-normal tabular-nums">
          <thead className="text-muted-foreground">
            <tr className="*:py-1.5 *:font-medium">
              <th className="text-left">Runs</th>
              {MEASURES.map(({ label }) => (
                <th key={label}>{label}</th>
              ))}
              <th>Judged by you</th>
            </tr>
          </thead>
          <tbody>
            {points.map((point) => (
              <tr key={point.first_run} className="border-t *:py-1.5">
                <th scope="row" className="text-left font-medium first-letter:uppercase">
                  {span([point])}
                </th>
                {MEASURES.map((measure) => (
                  <td key={measure.label}>{figure([point], measure)}</td>
                ))}
                <td>{number(point.judged)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}
