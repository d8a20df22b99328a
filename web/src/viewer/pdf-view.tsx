import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";

import { bodyOf } from "@/api/client";
import { useSession } from "@/session/session";

import { partAt } from "./finding";
import { PdfPage } from "./pdf-page";
import { TextView } from "./text-view";
import type { Stretch, Viewed } from "./types";
import { usePdf } from "./use-pdf";

const WIDEST = 900;
const LEAD_CHARS = 200;

interface Props {
  version: string;
  viewed: Viewed;
  mark: Stretch;
}

export function PdfView({ version, viewed, mark }: Props) {
  const { api } = useSession();
  const pdf = usePdf(version);
  const [width, setWidth] = useState(0);
  const measure = useCallback((pages: HTMLDivElement) => {
    const watcher = new ResizeObserver(() => setWidth(Math.min(pages.clientWidth, WIDEST)));
    watcher.observe(pages);
    return () => watcher.disconnect();
  }, []);
  const readScan = useCallback(
    (page: number) => {
      const params = { path: { version, page } };
      return bodyOf(api.GET("/api/v1/texts/{version}/pages/{page}/lines", { params }));
    },
    [api, version],
  );

  if (pdf === null) return <TextView viewed={viewed} mark={mark} />;
  const wanted = {
    quote: viewed.text.slice(mark.start, mark.end),
    before: viewed.text.slice(Math.max(mark.start - LEAD_CHARS, 0), mark.start),
    page: partAt(viewed, mark.start)?.page ?? 1,
  };
  // A passage may run over its page's end, to finish a sentence.
  const isOn = (page: number) => page === wanted.page || page === wanted.page + 1;

  return (
    <div ref={measure} className="space-y-3">
      {!pdf && <p className="p-6 text-muted-foreground">Opening the PDF…</p>}
      {pdf &&
        width > 0 &&
        Array.from({ length: pdf.document.numPages }, (_, index) => index + 1).map((number) => (
          <Leaf
            key={number}
            {...{ number, width, height: width * pdf.shape }}
            shownFor={number === wanted.page ? mark.start : null}
          >
            <PdfPage
              {...{ pdf: pdf.document, number, width, readScan }}
              wanted={isOn(number) && (number === wanted.page || runsOn(wanted)) ? wanted : null}
            />
          </Leaf>
        ))}
    </div>
  );
}

/** A few words would be found on the next page by chance. */
const runsOn = ({ quote }: { quote: string }) => quote.length > LEAD_CHARS / 4;

interface LeafProps {
  number: number;
  width: number;
  height: number;
  /** Where the mark is, if on this page. The page comes into sight when that changes. */
  shownFor: number | null;
  children: ReactNode;
}

/** Room for a page, which is drawn only while it is near. */
function Leaf({ number, width, height, shownFor, children }: LeafProps) {
  const leaf = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    const root = leaf.current?.closest("[role=region]");
    const watcher = new IntersectionObserver(
      (seen) => setNear(seen.at(-1)?.isIntersecting ?? false),
      { root, rootMargin: "50%" },
    );
    if (leaf.current) watcher.observe(leaf.current);
    return () => watcher.disconnect();
  }, []);
  useEffect(() => {
    if (shownFor !== null) leaf.current?.scrollIntoView({ block: "nearest" });
  }, [shownFor]);

  return (
    <div
      ref={leaf}
      role="group"
      aria-label={`Page ${number}`}
      style={{ width, height }}
      className="relative isolate mx-auto overflow-hidden bg-white shadow-card"
    >
      {(isNear || shownFor !== null) && children}
    </div>
  );
}
