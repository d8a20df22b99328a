import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";

import { useQuote } from "@/api/queries";
import type { Citation } from "@/api/types";
import { Loaded } from "@/components/loaded";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";

import { pageOf, place } from "./place";
import { Query } from "./query";

interface Props {
  runId: string;
  citation: Citation;
}

/** Makes its child open the cited source, at the quote. */
export function SourceSheet({ children, ...props }: Props & { children: ReactNode }) {
  const { citation } = props;
  const page = pageOf(citation);
  return (
    <Dialog>
      <DialogTrigger asChild>{children}</DialogTrigger>
      <DialogContent place="right">
        <div className="space-y-1 border-b px-6 py-5">
          <p className="eyebrow">Citation {citation.n}</p>
          <DialogTitle>{citation.title}</DialogTitle>
          <DialogDescription>{place(citation)}</DialogDescription>
          {page && (
            <a
              href={page.href}
              target="_blank"
              rel="noreferrer"
              className="inline-flex items-center gap-1.5 pt-1 font-medium text-primary underline"
            >
              Open on {page.hostname} <ExternalLink />
            </a>
          )}
        </div>
        <div
          role="region"
          aria-label={citation.table ? "Query" : "Text of the source"}
          tabIndex={0}
          className="flex-1 overflow-y-auto p-6 outline-none"
        >
          {citation.table ? <Query result={citation.table} /> : <QuoteInSource {...props} />}
        </div>
        <p className="border-t px-6 py-3 text-xs text-muted-foreground">
          This is what the run read, even if the source has changed since.
        </p>
      </DialogContent>
    </Dialog>
  );
}

function QuoteInSource({ runId, citation }: Props) {
  return (
    <Loaded query={useQuote(runId, citation.n)}>
      {({ before, after, more_before, more_after }) => (
        <p className="font-serif text-[1.0625rem] leading-relaxed whitespace-pre-wrap">
          {more_before && "… "}
          {before}
          <mark ref={bringToCentre}>{citation.quote}</mark>
          {after}
          {more_after && " …"}
        </p>
      )}
    </Loaded>
  );
}

function bringToCentre(quote: HTMLElement | null) {
  quote?.scrollIntoView({ block: "center" });
}
