import { Pin } from "lucide-react";

import { ofMemory } from "@/api/client";
import { useRefresh } from "@/api/queries";
import type { Memory } from "@/api/types";
import { ConfirmRemoval } from "@/components/confirm-removal";
import { Button } from "@/components/ui/button";
import { shorten } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { EditMemory } from "./edit-memory";

export function MemoryActions({ memory }: { memory: Memory }) {
  const { api } = useSession();
  const refresh = useRefresh("memories");
  const refreshAllThatHeldIt = useRefresh("memories", "conversation", "runs", "insights");
  const pinned = memory.status === "pinned";
  const [togglePin] = useAction(async () => {
    const body = { pinned: !pinned };
    await api.PATCH("/api/v1/memories/{memory_id}", { ...ofMemory(memory.id), body });
    await refresh();
  });
  const forget = () =>
    api.DELETE("/api/v1/memories/{memory_id}", ofMemory(memory.id)).then(refreshAllThatHeldIt);

  return (
    <div className="flex">
      <Button
        variant="ghost"
        size="icon"
        aria-label={`Pin ${shorten(memory.text)}`}
        title={
          memory.teaching
            ? "Pinned, no model changes its guideline"
            : "Pinned, it is used whatever its record"
        }
        aria-pressed={pinned}
        onClick={() => togglePin()}
        className="aria-pressed:bg-memory-soft aria-pressed:text-memory"
      >
        <Pin />
      </Button>
      <EditMemory memory={memory} />
      <ConfirmRemoval
        verb="Forget"
        name={memory.text}
        consequence={
          memory.pattern
            ? "Its record goes with it, and the next task like it is planned from scratch."
            : memory.teaching
              ? "All that it learned from your reviews goes. The confirmed cells stay."
              : "Its history goes with it, and its words are blanked in the runs that held them."
        }
        onConfirm={forget}
      />
    </div>
  );
}
