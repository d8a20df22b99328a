import type { Citation } from "@/api/types";
import { Card } from "@/components/ui/card";

import { place } from "./place";
import { SourceSheet } from "./source-sheet";

interface Props {
  citation: Citation;
}

const NUMBER =
  "inline-grid h-5 min-w-5 shrink-0 place-items-center rounded-md bg-mark px-1 font-sans text-[0.6875rem] font-bold text-mark-foreground";

export function CitationMark({ citation }: Props) {
  return (
    <SourceSheet citation={citation}>
      <button
        aria-label={`Citation ${citation.n}`}
        title={place(citation)}
        className={`${NUMBER} ml-1.5 align-[0.15em] hover:brightness-95`}
      >
        {citation.n}
      </button>
    </SourceSheet>
  );
}

export function CitationCard({ citation }: Props) {
  return (
    <SourceSheet citation={citation}>
      <Card
        asChild
        className="flex size-full flex-col gap-1.5 rounded-xl p-3 text-left shadow-none transition-colors hover:border-primary"
      >
        <button>
          <span className="flex w-full items-center gap-2 text-xs text-muted-foreground">
            <span className={NUMBER}>{citation.n}</span>
            <span className="truncate">{place(citation)}</span>
          </span>
          {citation.header && (
            <span className="line-clamp-3 text-xs whitespace-pre-line text-muted-foreground">
              {citation.header}
            </span>
          )}
          {citation.table ? (
            <code className="line-clamp-3 text-xs leading-relaxed">{citation.quote}</code>
          ) : (
            <q className="line-clamp-3 font-serif text-base leading-snug">
              {citation.quote.replaceAll("\t", " | ")}
            </q>
          )}
        </button>
      </Card>
    </SourceSheet>
  );
}
