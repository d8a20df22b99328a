import { ChartLine } from "lucide-react";
import { useState } from "react";

import { useCurve } from "@/api/queries";
import type { Curve, Point } from "@/api/types";
import { Loaded } from "@/components/loaded";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { counted, number } from "@/lib/format";

import { Chart } from "./chart";
import { Figures } from "./figures";
import { MEASURES, sum } from "./measures";

const TITLE = "Your learning curve";

export function LearningCurve() {
  return (
    <section aria-label={TITLE} className="space-y-3">
      <Loaded query={useCurve()}>
        {(curve) => (curve.runs > 1 ? <Charts curve={curve} /> : <TooEarly runs={curve.runs} />)}
      </Loaded>
    </section>
  );
}

function Charts({ curve }: { curve: Curve }) {
  const { points, runs } = curve;
  const [marked, mark] = useState<Point>();
  const judged = sum(points, (point) => point.judged);
  return (
    <Card className="divide-y">
      <header className="px-5 py-4">
        <h2 className="font-serif text-xl">{TITLE}</h2>
        <p className="text-xs leading-relaxed text-muted-foreground">
          You judged {number(judged)} of {counted(runs, "run")}.
          {judged < runs && " That one of the rest gave an answer does not make it right."}
        </p>
      </header>
      <div className="grid md:grid-cols-2">
        {MEASURES.map((measure) => (
          <Chart
            key={measure.label}
            measure={measure}
            points={points}
            marked={marked}
            onMark={mark}
          />
        ))}
      </div>
      <Saving curve={curve} />
      <Figures points={points} />
    </Card>
  );
}

function Saving({ curve: { replayed, estimated_tokens_saved: saved } }: { curve: Curve }) {
  if (replayed === 0)
    return (
      <p className="px-5 py-3 text-muted-foreground">
        No task has been replayed yet. Ask one again about another name, and it needs no planning.
      </p>
    );
  const tokens = counted(Number(Math.abs(saved).toPrecision(2)), "token");
  return (
    <p className="flex flex-wrap items-center gap-x-2 gap-y-1 bg-memory-soft/60 px-5 py-3">
      <Badge tone="memory" className="border border-memory/30">
        Estimate
      </Badge>{" "}
      <span className="font-medium">
        {counted(replayed, "replay")}{" "}
        {saved < 0 ? `cost about ${tokens} more` : `saved about ${tokens}`}.
      </span>{" "}
      <span className="text-xs text-muted-foreground">
        Each is set against the run that made its pattern.
      </span>
    </p>
  );
}

function TooEarly({ runs }: { runs: number }) {
  return (
    <div className="flex items-start gap-4 rounded-2xl border border-dashed border-input p-5">
      <ChartLine className="mt-1 size-5 text-memory" />
      <div>
        <h2 className="font-serif text-xl">
          {TITLE} starts after {runs ? "one more run" : "two runs"}
        </h2>
        <p className="leading-relaxed text-muted-foreground">
          It plots how often you marked a run right, the tokens a task and the share of tasks
          replayed. Ask the same question about two names to see a replay, and mark answers right or
          wrong.
        </p>
      </div>
    </div>
  );
}
