import Link from "next/link";

import { useMemories } from "@/api/queries";
import type { Run } from "@/api/types";
import { record } from "@/patterns/record";
import { Wording } from "@/patterns/wording";

/** The patterns that a run recalled and learned, each with its record as it stands now. */
export function RunPatterns({ run }: { run: Run }) {
  const { data: memories = [] } = useMemories();
  const rows = [
    ...run.memories_used.map((id) => ({ id, label: "Pattern recalled" })),
    ...run.memories_learned.map((id) => ({ id, label: "Pattern learned" })),
  ];
  return rows.map(({ id, label }) => {
    const memory = memories.find((memory) => memory.id === id);
    return (
      <Link
        key={id}
        href="/patterns/"
        className="flex flex-wrap items-baseline gap-x-3 gap-y-1 bg-memory-soft/60 px-4 py-2.5 text-[0.8125rem] -outline-offset-2 hover:bg-memory-soft"
      >
        <span className="font-semibold text-memory">{label}</span>
        {memory && (
          <>
            <span className="grow">
              <Wording text={memory.text} />
            </span>
            <span className="text-xs text-muted-foreground">{record(memory)}</span>
          </>
        )}
      </Link>
    );
  });
}
