import Link from "next/link";

import { useRun } from "@/api/queries";
import { conversationHref } from "@/chat/address";
import { Alert } from "@/components/ui/alert";
import { cn } from "@/lib/cn";
import { pagesRead, percent } from "@/lib/format";

import { hasChanged } from "../cells";
import type { Cell, Quote } from "../types";
import { History } from "./history";

export interface Passages {
  label: string;
  quotes: Quote[];
}

interface Props {
  cell: Cell;
  passages: Passages[];
  shown?: Quote;
  onShow: (quote: Quote) => void;
}

/** All that is known of a cell's answer. */
export function AboutCell({ cell, passages, shown, onShow }: Props) {
  const { data: run } = useRun(cell.run_id);
  const notes = `${cell.note} ${cell.why_no_value}`.trim();
  return (
    <>
      {hasChanged(cell) && <Alert tone="warning">It has changed from: {cell.previous}</Alert>}
      {cell.outdated && (
        <Alert tone="warning">
          Its sources have changed since it was {cell.confirmed ? "confirmed" : "filled"}.
          {cell.since && ` They now say: ${cell.since.shown}`}
        </Alert>
      )}
      {cell.set_aside && (
        <Alert tone="warning">{cell.set_aside}. It comes back with that question.</Alert>
      )}
      {cell.corrected_from && (
        <p className="text-muted-foreground">Corrected from: {cell.corrected_from}</p>
      )}
      {cell.reason && <p className="leading-relaxed">{cell.reason}</p>}
      {notes && <p className="leading-relaxed text-muted-foreground">{notes}</p>}
      {!cell.confirmed && cell.read && cell.confidence !== null && (
        <p className="text-muted-foreground">
          Read: {pagesRead(cell.read).toLowerCase()} · Confidence: {percent(cell.confidence)}
        </p>
      )}
      {passages.map(({ label, quotes }) => (
        <div key={label} className="space-y-2">
          <p className="eyebrow">{label}</p>
          <ul aria-label={label} className="space-y-2">
            {quotes.map((quote, index) => (
              <li key={index}>
                <button
                  aria-current={quote === shown}
                  onClick={() => onShow(quote)}
                  className={cn(
                    "w-full space-y-1.5 rounded-xl border p-3 text-left hover:border-primary",
                    quote === shown && "border-primary",
                  )}
                >
                  <span className="block truncate text-xs text-muted-foreground">
                    {[quote.locator, quote.source].filter(Boolean).join(" · ")}
                  </span>
                  <q
                    className={cn(
                      "font-serif text-base leading-snug",
                      quote.version && "line-clamp-4",
                    )}
                  >
                    {quote.quote}
                  </q>
                </button>
              </li>
            ))}
          </ul>
        </div>
      ))}
      <History cell={cell} />
      {run && (
        <Link
          href={conversationHref(run.conversation_id)}
          className="block w-fit font-medium text-primary underline"
        >
          See its run
        </Link>
      )}
    </>
  );
}
