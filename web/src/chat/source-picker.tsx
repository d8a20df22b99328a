import { ChevronDown, Files } from "lucide-react";
import { useState } from "react";

import { useSources } from "@/api/queries";
import { Loaded } from "@/components/loaded";
import { SearchBox } from "@/components/search-box";
import { Button } from "@/components/ui/button";
import { Popover, PopoverContent, PopoverTrigger } from "@/components/ui/popover";
import { counted, number } from "@/lib/format";
import { useKept } from "@/lib/use-kept";
import { matching } from "@/library/matching";

const LISTED = 100;

/** The ids of the picked sources that are still in the library. None means all. */
export function usePickedSources() {
  const { data: sources } = useSources();
  const [picked, setPicked] = useKept<string[]>("sources");
  const isThere = (id: string) => !sources || sources.some((source) => source.id === id);
  return [(picked ?? []).filter(isThere), setPicked] as const;
}

interface Props {
  picked: string[];
  onPick: (ids: string[]) => void;
}

/** `none` is its label while nothing is picked. */
export function SourcePicker({ picked, onPick, none = "All sources" }: Props & { none?: string }) {
  return (
    <Popover>
      <PopoverTrigger asChild>
        <Button variant={picked.length ? "chosen" : "ghost"} size="sm">
          <Files /> {picked.length ? counted(picked.length, "source") : none}{" "}
          <ChevronDown className="size-3" />
        </Button>
      </PopoverTrigger>
      <PopoverContent side="top" aria-label="Sources that a run may use" className="w-84 space-y-2">
        <Choices picked={picked} onPick={onPick} />
      </PopoverContent>
    </Popover>
  );
}

function Choices({ picked, onPick }: Props) {
  const [search, setSearch] = useState("");
  const toggle = (id: string) =>
    onPick(picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id]);

  return (
    <>
      <SearchBox label="Find a source" value={search} onChange={setSearch} />
      <Loaded query={useSources()}>
        {(sources) => {
          const found = matching(sources, search).filter(({ state }) => state === "read");
          return (
            <div className="max-h-64 overflow-y-auto">
              {found.slice(0, LISTED).map(({ id, source }) => (
                <label
                  key={id}
                  className="flex cursor-pointer items-center gap-2.5 rounded-lg p-2 hover:bg-muted"
                >
                  <input
                    type="checkbox"
                    checked={picked.includes(id)}
                    onChange={() => toggle(id)}
                    className="size-4 shrink-0 accent-primary"
                  />
                  {source}
                </label>
              ))}
              <p className="p-2 text-muted-foreground empty:hidden">
                {found.length === 0 && (search ? "No source matches." : "The library is empty.")}
                {found.length > LISTED &&
                  `Search to find the other ${number(found.length - LISTED)}.`}
              </p>
            </div>
          );
        }}
      </Loaded>
      <Button variant="outline" size="sm" className="w-full" onClick={() => onPick([])}>
        Use the whole library
      </Button>
    </>
  );
}
