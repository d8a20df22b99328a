import type { Run, Statement } from "@/api/types";
import { Badge, type Tone } from "@/components/ui/badge";

import { CitationMark } from "./citation";

type Mark = [label: string, tone: Tone, meaning: string];

const MARKS = {
  supported: ["supported", "success", "The quotes bear it out."],
  contradicted: ["contradicted", "destructive", "The quotes say otherwise."],
  not_found: ["not verified", "warning", "No quote was found that settles it."],
  inferred: ["inferred", "neutral", "No single quote states all of it."],
} satisfies Record<string, Mark>;

/** In an answer of our own, that a statement is supported goes without saying. */
function markOf(run: Run, { verdict, inferred }: Statement): Mark | undefined {
  if (verdict && (verdict !== "supported" || run.options.draft)) return MARKS[verdict];
  return inferred ? MARKS.inferred : undefined;
}

export function Cited({ run, statement }: { run: Run; statement: Statement }) {
  const [label, tone, meaning] = markOf(run, statement) ?? [];
  return (
    <>
      {statement.text}
      {label && (
        <Badge tone={tone} title={meaning} className="ml-1.5 align-[0.1em]">
          {label}
        </Badge>
      )}
      {run.citations
        .filter(({ n }) => statement.citations.includes(n))
        .map((citation) => (
          <CitationMark key={citation.n} citation={citation} />
        ))}
    </>
  );
}
