import { ChevronLeft, ChevronRight } from "lucide-react";

import { Button } from "./ui/button";

export const PAGE = 20;

/** What to ask the server for. One more than a page tells whether there is another. */
export const pageOf = (page: number) => ({ limit: PAGE + 1, offset: page * PAGE });

interface Props {
  page: number;
  /** What the server gave for `pageOf(page)`. */
  rows?: unknown[];
  onTurn: (page: number) => void;
  labels?: [back: string, on: string];
}

export function Pager({ page, rows = [], onTurn, labels: [back, on] = ["Newer", "Older"] }: Props) {
  const hasMore = rows.length > PAGE;
  if (page === 0 && !hasMore) return null;
  return (
    <nav aria-label="Pages" className="flex items-center justify-between text-muted-foreground">
      <Button variant="outline" disabled={page === 0} onClick={() => onTurn(page - 1)}>
        <ChevronLeft /> {back}
      </Button>
      Page {page + 1}
      <Button variant="outline" disabled={!hasMore} onClick={() => onTurn(page + 1)}>
        {on} <ChevronRight />
      </Button>
    </nav>
  );
}
