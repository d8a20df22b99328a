import type { Point } from "@/api/types";
import { number, percent } from "@/lib/format";

export interface Measure {
  label: string;
  /** Null for a point with no run that it applies to. */
  of: (point: Point) => number | null;
  /** How many of the point's runs it applies to. */
  runs: (point: Point) => number;
  format: (value: number) => string;
  /** The top of the scale. Without it, the points decide. */
  top?: number;
  ink: string;
}

const runsIn = (point: Point) => point.last_run - point.first_run + 1;

export const MEASURES: Measure[] = [
  {
    label: "Right, of those judged",
    of: (point) => point.success_rate,
    runs: (point) => point.judged,
    format: percent,
    top: 1,
    ink: "text-primary",
  },
  {
    label: "Answered, of the rest",
    of: (point) => point.answered_share,
    runs: (point) => runsIn(point) - point.judged,
    format: percent,
    top: 1,
    ink: "text-muted-foreground",
  },
  {
    label: "Tokens a task",
    of: (point) => point.tokens_a_task,
    runs: runsIn,
    format: (tokens) => number(Math.round(tokens)),
    ink: "text-warning",
  },
  {
    label: "Tasks replayed",
    of: (point) => point.replayed_share,
    runs: runsIn,
    format: percent,
    top: 1,
    ink: "text-memory",
  },
];

export const sum = (points: Point[], of: (point: Point) => number) =>
  points.reduce((total, point) => total + of(point), 0);

/** Its mean over the runs of these points, which need not be of one size. */
export function figure(points: Point[], { of, runs, format }: Measure) {
  const count = sum(points, runs);
  return count ? format(sum(points, (point) => (of(point) ?? 0) * runs(point)) / count) : "–";
}

/** "run 3", or "runs 1–5". */
export function span(points: Point[]) {
  const [first, last] = [points[0]?.first_run ?? 0, points.at(-1)?.last_run ?? 0];
  return first === last ? `run ${number(first)}` : `runs ${number(first)}–${number(last)}`;
}
