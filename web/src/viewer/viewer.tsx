import { ChevronDown, ChevronUp } from "lucide-react";
import { useMemo, useState } from "react";
import useSWRImmutable from "swr/immutable";

import { bodyOf } from "@/api/client";
import { Loaded } from "@/components/loaded";
import { SearchBox } from "@/components/search-box";
import { Button } from "@/components/ui/button";
import { number } from "@/lib/format";
import { useSettled } from "@/lib/use-settled";
import { useSession } from "@/session/session";

import { hitsOf, inUnits, partAt } from "./finding";
import { PdfView } from "./pdf-view";
import { TextView } from "./text-view";
import { ofText, type Stretch, type Viewed } from "./types";

interface Props {
  /** As the server counts it. */
  quote: Stretch & { version: string };
  onSelect?: (text: string) => void;
}

/** A document at a quote: a PDF as itself, and any other as its text. */
export function Viewer({ quote, onSelect }: Props) {
  const { api } = useSession();
  const query = useSWRImmutable<Viewed, Error>(["citation", quote.version], () =>
    bodyOf(api.GET("/api/v1/texts/{version}", ofText(quote.version))),
  );
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <Loaded query={query}>
        {(viewed) => <Opened key={quote.version} {...{ viewed, quote, onSelect }} />}
      </Loaded>
    </div>
  );
}

function Opened({ viewed: given, quote, onSelect }: Props & { viewed: Viewed }) {
  const [viewed, units] = useMemo(() => {
    const units = inUnits(given.text);
    const parts = given.parts.map((part) => ({ ...part, start: units(part.start) }));
    return [{ ...given, parts }, units] as const;
  }, [given]);
  // A search is for the quote that it was typed at.
  const [search, setSearch] = useState({ typed: "", turn: 0, at: quote.start });
  const typed = search.at === quote.start ? search.typed : "";
  const sought = useSettled(typed);
  const hits = useMemo(() => hitsOf(typed && sought, viewed.text), [typed, sought, viewed.text]);
  const hit = (search.turn + hits.length) % hits.length;
  const mark = hits[hit] ?? { start: units(quote.start), end: units(quote.end) };
  const turn = (by: number) => setSearch({ ...search, turn: hit + by });

  function select(region: HTMLElement) {
    const selection = getSelection();
    const text = selection?.toString().trim();
    if (text && region.contains(selection?.anchorNode ?? null)) onSelect?.(text);
  }

  return (
    <>
      <div className="flex items-center gap-1 border-b px-3 py-2">
        <form
          role="search"
          className="min-w-0 flex-1 sm:max-w-xs"
          onSubmit={(event) => {
            event.preventDefault();
            turn(1);
          }}
        >
          <SearchBox
            label="Find in the document"
            value={typed}
            onChange={(typed) => setSearch({ typed, turn: 0, at: quote.start })}
          />
        </form>
        {hits.length > 1 && (
          <>
            <Button variant="ghost" size="icon" aria-label="Last match" onClick={() => turn(-1)}>
              <ChevronUp />
            </Button>
            <Button variant="ghost" size="icon" aria-label="Next match" onClick={() => turn(1)}>
              <ChevronDown />
            </Button>
          </>
        )}
        <p role="status" className="px-2 text-xs whitespace-nowrap text-muted-foreground">
          {typed && (hits.length ? `${hit + 1} of ${number(hits.length)} · ` : "No match · ")}
          {viewed.is_pdf
            ? `Page ${partAt(viewed, mark.start)?.page}`
            : viewed.parts.length === 0 && "As it was read: its source has changed since"}
        </p>
      </div>
      <div
        role="region"
        aria-label="Text of the source"
        tabIndex={0}
        onPointerUp={({ currentTarget }) => select(currentTarget)}
        onKeyUp={({ currentTarget, key }) => key === "Shift" && select(currentTarget)}
        className="relative flex-1 [scrollbar-gutter:stable] overflow-y-auto bg-muted -outline-offset-2 sm:p-4"
      >
        {viewed.is_pdf ? (
          <PdfView version={quote.version} viewed={viewed} mark={mark} />
        ) : (
          <TextView viewed={viewed} mark={mark} />
        )}
      </div>
    </>
  );
}
