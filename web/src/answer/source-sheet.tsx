import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";

import type { Citation } from "@/api/types";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { Viewer } from "@/viewer/viewer";

import { pageOf, place } from "./place";
import { Query } from "./query";

interface Props {
  citation: Citation;
}

/** Makes its child open the cited source, at the quote. */
export function SourceSheet({ children, citation }: Props & { children: ReactNode }) {
  const page = pageOf(citation);
  return (
    <Dialog>
      <DialogTrigger asChild>{children}</DialogTrigger>
      <DialogContent place="right" className="max-w-3xl">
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
        {citation.table ? (
          <div
            role="region"
            aria-label="Query"
            tabIndex={0}
            className="flex-1 overflow-y-auto p-6 outline-none"
          >
            <Query result={citation.table} />
          </div>
        ) : (
          <Viewer quote={citation} />
        )}
      </DialogContent>
    </Dialog>
  );
}
