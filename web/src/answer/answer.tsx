import { BadgeCheck, Info } from "lucide-react";

import type { Run } from "@/api/types";
import { Alert } from "@/components/ui/alert";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/lib/cn";
import { counted } from "@/lib/format";
import { isWrong, standingOf } from "@/run/status";

import { CitationCard } from "./citation";
import { Cited } from "./cited";
import { Comparison } from "./comparison";
import { Prose } from "./prose";
import { isOneValue } from "./result";
import { ResultChart } from "./result-chart";
import { ResultTable } from "./result-table";

const HEADLINE_CHARS = 48;

/** Built from the run's fields alone. No text in it is ever parsed. */
export function Answer({ run }: { run: Run }) {
  const { label, tone } = standingOf(run);
  const results = run.citations.flatMap(({ table }) =>
    table && !isOneValue(table) ? [table] : [],
  );
  const isATable = results.some(({ columns, rows }) => columns.length > 1 && rows.length > 1);
  return (
    <section aria-label="Answer" className="space-y-3">
      <p className="flex flex-wrap items-center gap-2">
        <Badge tone={tone}>{label}</Badge>
        {run.citations.length > 0 && (
          <span className="flex items-center gap-1 text-xs text-muted-foreground">
            <BadgeCheck className="size-3.5 text-primary" />
            {counted(run.citations.length, "quote")} checked against the sources
          </span>
        )}
      </p>
      {isWrong(run) && (
        <Alert role="note" tone="warning">
          <p className="font-medium">You marked this as wrong.</p>
          {run.feedback?.answer && <p>The right answer: {run.feedback.answer}</p>}
        </Alert>
      )}
      {run.error && <Alert>{run.error}</Alert>}
      {run.status === "cancelled" && (
        <p className="text-muted-foreground">
          This run was stopped before it had a checked answer.
        </p>
      )}
      {run.short_answer && !(isATable && run.citations.length === 1) && (
        <p
          className={cn(
            "font-serif font-medium tracking-tight",
            run.short_answer.length > HEADLINE_CHARS ? "text-2xl" : "text-4xl sm:text-[2.75rem]",
            isWrong(run) && "text-muted-foreground line-through",
          )}
        >
          {run.short_answer}
        </p>
      )}
      {run.lead && <p className="font-serif text-xl">{run.lead}</p>}
      {run.sections.map(({ heading, statements, is_prose, table }, index) => (
        <div key={index} className="space-y-3">
          {statements.length > 0 && (
            <Prose heading={heading} bare={is_prose}>
              {statements.map((statement, index) => (
                <li key={index}>
                  <Cited run={run} statement={statement} />
                </li>
              ))}
            </Prose>
          )}
          {table && <Comparison run={run} table={table} />}
        </div>
      ))}
      {results.map((result, index) => (
        <div key={index} className="space-y-3">
          <ResultChart result={result} />
          <ResultTable result={result} />
        </div>
      ))}
      {run.notes.map((note) => (
        <p key={note} className="flex gap-2 text-muted-foreground">
          <Info className="mt-0.5" /> {note}
        </p>
      ))}
      {run.citations.length > 0 && (
        <ol aria-label="Citations" className="grid gap-2.5 pt-2 sm:grid-cols-2">
          {run.citations.map((citation) => (
            <li key={citation.n} className="min-w-0">
              <CitationCard citation={citation} />
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}
