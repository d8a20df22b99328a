import { useMemoriesOf } from "@/api/queries";
import type { Memory, Run } from "@/api/types";
import { Failure } from "@/components/loaded";
import { KINDS } from "@/memory/kinds";
import { MemorySheet } from "@/memory/memory-sheet";
import { record } from "@/memory/record";
import { Wording } from "@/memory/wording";

const ROW =
  "flex w-full flex-wrap items-baseline gap-x-3 gap-y-1 bg-memory-soft/60 px-4 py-2.5 text-left text-[0.8125rem]";

export const involvesMemory = (run: Run) =>
  run.memories_used.length + run.memories_learned.length > 0;

/** Of a memory that the run learned. A note can also repeat one that was known before. */
export const isFromFeedback = (memory: Memory, run: Run) =>
  run.feedback !== null &&
  memory.kind !== "pattern" &&
  (["note", "verdict"].includes(memory.learned_from) || memory.source_run !== run.id);

/** What a run recalled and learned, as it stands now. What feedback taught is shown beside that. */
export function RunMemories({ run }: { run: Run }) {
  const { data: memories, error, mutate } = useMemoriesOf(run);
  if (!memories) return error && <Failure error={error} onRetry={() => mutate()} />;

  const rows = (ids: string[], verb: string) =>
    ids.map((id) => {
      const memory = memories[id];
      if (memory === null)
        return (
          <p key={id} className={`${ROW} text-muted-foreground`}>
            A memory was {verb} here, and has since been forgotten.
          </p>
        );
      if (!memory || (verb === "learned" && isFromFeedback(memory, run))) return null;
      return <MemoryLine key={id} memory={memory} verb={verb} />;
    });

  return (
    <>
      {rows(run.memories_used, "recalled")}
      {rows(run.memories_learned, "learned")}
    </>
  );
}

export function MemoryLine({ memory, verb }: { memory: Memory; verb: string }) {
  return (
    <MemorySheet memory={memory}>
      <button className={`${ROW} -outline-offset-2 hover:bg-memory-soft`}>
        <span className="font-semibold text-memory">
          {KINDS[memory.kind].label} {verb}
        </span>{" "}
        <span className="line-clamp-3 flex-1 basis-64">
          <Wording text={memory.text} />
        </span>{" "}
        <span className="text-xs text-muted-foreground">{record(memory)}</span>
      </button>
    </MemorySheet>
  );
}
