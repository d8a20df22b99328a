import type { Point } from "@/api/types";
import { number, percent } from "@/lib/format";

export interface Measure {
  label: string;
  of: (point: Point) => number;
  format: (value: number) => string;
  /** The top of the scale. Without it, the points decide. */
  top?: number;
  ink: string;
}

export const MEASURES: Measure[] = [
  {
    label: "Success rate",
    of: (point) => point.success_rate,
    format: percent,
    top: 1,
    ink: "text-primary",
  },
  {
    label: "Tokens a task",
    of: (point) => point.tokens_a_task,
    format: (tokens) => number(Math.round(tokens)),
    ink: "text-warning",
  },
  {
    label: "Tasks replayed",
    of: (point) => point.replayed_share,
    format: percent,
    top: 1,
    ink: "text-memory",
  },
];

export const sum = (points: Point[], of: (point: Point) => number) =>
  points.reduce((total, point) => total + of(point), 0);

const runsIn = (point: Point) => point.last_run - point.first_run + 1;

/** Over the runs of these points, which need not be of one size. */
export const mean = (points: Point[], { of }: Measure) =>
  sum(points, (point) => of(point) * runsIn(point)) / sum(points, runsIn);

/** "run 3", or "runs 1–5". */
export function span(points: Point[]) {
  const [first, last] = [points[0]?.first_run ?? 0, points.at(-1)?.last_run ?? 0];
  return first === last ? `run ${number(first)}` : `runs ${number(first)}–${number(last)}`;
}
