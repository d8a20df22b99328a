import type { QueryResult } from "@/api/types";

import { headings, isNumeric, written } from "./result";

const MAX_BARS = 24;
const ROW = 26;
/** In percent of the width. The labels come before the bars, and the figures after them. */
const BARS = { latestStart: 30, end: 78, letter: 2.5 };

/** Bars, where the result is one figure for each of a few labels. Else nothing. */
export function ResultChart({ result }: { result: QueryResult }) {
  const { columns, rows, units } = result;
  const fits = columns.length === 2 && rows.length > 1 && rows.length <= MAX_BARS;
  if (!fits || !isNumeric(result, 1)) return null;

  const values = rows.map((row) => Number(row[1]));
  const low = Math.min(0, ...values);
  const range = Math.max(0, ...values) - low || 1;
  const letters = Math.max(...rows.map((row) => written(row[0]).length));
  const start = Math.min(BARS.letter * (letters + 2), BARS.latestStart);
  const x = (value: number) => start + ((BARS.end - start) * (value - low)) / range;
  const [label, figure] = headings(result);
  return (
    <svg
      role="img"
      aria-label={`Bar chart of ${figure} by ${label}. The table has the same figures.`}
      height={ROW * rows.length}
      className="w-full fill-foreground text-xs tabular-nums"
    >
      {values.map((value, index) => (
        <g key={index} transform={`translate(0 ${ROW * index})`}>
          <svg width={`${start - 2}%`} height={ROW}>
            <text y={ROW / 2} dominantBaseline="central">
              {written(rows[index]?.[0])}
            </text>
          </svg>
          <rect
            x={`${x(Math.min(value, 0))}%`}
            y={5}
            width={`${Math.abs(x(value) - x(0))}%`}
            height={ROW - 10}
            rx={2}
            className={value < 0 ? "fill-warning" : "fill-primary"}
          />
          <text
            x={`${x(Math.max(value, 0)) + 1}%`}
            y={ROW / 2}
            dominantBaseline="central"
            className="fill-muted-foreground"
          >
            {written(rows[index]?.[1], units[1])}
          </text>
        </g>
      ))}
      <line x1={`${x(0)}%`} x2={`${x(0)}%`} y2="100%" className="stroke-input" />
    </svg>
  );
}
