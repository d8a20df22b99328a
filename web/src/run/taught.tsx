import { useMemoriesOf } from "@/api/queries";
import type { Run } from "@/api/types";
import { useIsPaused } from "@/memory/paused";

import { isFromFeedback, MemoryLine } from "./run-memories";

/** A person's note on a run, and the memories that came of their feedback. */
export function Taught({ run }: { run: Run }) {
  const { data: memories, isLoading } = useMemoriesOf(run);
  const paused = useIsPaused();
  const note = run.feedback?.note;
  const taught = run.memories_learned
    .flatMap((id) => memories?.[id] ?? [])
    .filter((memory) => isFromFeedback(memory, run));

  return (
    <div aria-live="polite" className="-mt-1 w-full">
      {(note || taught.length > 0) && (
        <section
          aria-label="Your feedback"
          className="mb-2 divide-y overflow-hidden rounded-xl border bg-card"
        >
          <p className="px-4 py-2.5 whitespace-pre-line">
            <span className="mr-2 eyebrow">{note ? "Your note" : "From your verdict"}</span> {note}
          </p>
          {taught.map((memory) => (
            <MemoryLine key={memory.id} memory={memory} verb="learned" />
          ))}
          {taught.length === 0 && !isLoading && (
            <p className="px-4 py-2.5 text-[0.8125rem] text-muted-foreground">
              {paused
                ? "Learning is paused, so the note is only kept with this run."
                : "The note is kept with this run, and no memory holds it."}
            </p>
          )}
        </section>
      )}
    </div>
  );
}
