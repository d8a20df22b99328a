import { FileText, FileWarning } from "lucide-react";
import { useState } from "react";

import { useRefresh } from "@/api/queries";
import type { Source } from "@/api/types";
import { ConfirmRemoval } from "@/components/confirm-removal";
import { SearchBox } from "@/components/search-box";
import { Segments } from "@/components/segments";
import { Badge, TONES } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/lib/cn";
import { bytes, counted, number } from "@/lib/format";
import { useSession } from "@/session/session";

import { matching } from "./matching";

const PAGE = 100;

const isSkipped = ({ state }: Source) => state === "skipped";

export function SourceList({ sources }: { sources: Source[] }) {
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(PAGE);
  const [onlyUnread, setOnlyUnread] = useState(false);
  const unread = sources.filter(({ reason }) => reason);
  const readFirst = sources.toSorted((a, b) => Number(isSkipped(a)) - Number(isSkipped(b)));
  const found = matching(onlyUnread && unread.length ? unread : readFirst, search);
  const kinds = [
    { value: false, label: "All" },
    { value: true, label: `Skipped or read in part (${number(unread.length)})` },
  ];

  return (
    <>
      <SearchBox label="Find a source" value={search} onChange={setSearch} />
      {unread.length > 0 && (
        <div>
          <Segments label="Show" options={kinds} value={onlyUnread} onChange={setOnlyUnread} />
        </div>
      )}
      <Card asChild className="divide-y">
        <ul aria-label="Sources">
          {found.slice(0, shown).map((source) => (
            <SourceRow key={source.id} source={source} />
          ))}
          {found.length === 0 && <li className="p-5 text-muted-foreground">No source matches.</li>}
        </ul>
      </Card>
      {found.length > shown && (
        <Button variant="outline" onClick={() => setShown(shown + PAGE)}>
          Show more of {number(found.length)}
        </Button>
      )}
    </>
  );
}

function SourceRow({ source }: { source: Source }) {
  const { api } = useSession();
  const refresh = useRefresh("sources", "library");
  const remove = () =>
    api
      .DELETE("/api/v1/sources/{source_id}", { params: { path: { source_id: source.id } } })
      .then(refresh);
  const read = source.state === "read";

  return (
    <li className="flex items-center gap-3 py-3 pr-2 pl-4">
      <span className={cn("rounded-lg p-2", read ? TONES.success : TONES.warning)}>
        {read ? <FileText /> : <FileWarning />}
      </span>
      <div className="min-w-0 flex-1 space-y-0.5">
        <p className="truncate font-medium">{source.title || source.source}</p>
        <p className="text-xs text-muted-foreground">
          {source.source}
          {source.size > 0 && ` · ${bytes(source.size)}`}
          {read && ` · ${counted(source.passages, "passage")}`}
        </p>
        {source.reason && (
          <p className="text-xs text-warning">
            {read ? "Read in part" : "Skipped"}: {source.reason}
          </p>
        )}
      </div>
      {source.shared ? (
        <Badge className="mr-2">
          <span>
            Team library<span className="max-sm:sr-only">, read-only</span>
          </span>
        </Badge>
      ) : (
        <ConfirmRemoval
          verb="Remove"
          name={source.source}
          consequence={
            read
              ? "New runs will not read it. Earlier runs keep the text that they cite."
              : "It was never read, and only leaves this list."
          }
          onConfirm={remove}
        />
      )}
    </li>
  );
}
