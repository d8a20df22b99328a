import { Pin } from "lucide-react";

import { useRefresh } from "@/api/queries";
import type { Memory } from "@/api/types";
import { ConfirmRemoval } from "@/components/confirm-removal";
import { Moment } from "@/components/moment";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useAction } from "@/lib/use-action";
import { Arguments } from "@/plan/arguments";
import { useSession } from "@/session/session";

import { record } from "./record";
import { Wording } from "./wording";

const TONES: Record<Memory["status"], Tone> = {
  candidate: "neutral",
  proven: "success",
  pinned: "memory",
  retired: "warning",
};

export function PatternCard({ memory }: { memory: Memory }) {
  const { api } = useSession();
  const refresh = useRefresh("memories");
  const params = { path: { memory_id: memory.id } };
  const pinned = memory.status === "pinned";
  const forget = () => api.DELETE("/api/v1/memories/{memory_id}", { params }).then(refresh);
  const [togglePin] = useAction(() =>
    api.PATCH("/api/v1/memories/{memory_id}", { params, body: { pinned: !pinned } }).then(refresh),
  );

  return (
    <Card asChild>
      <article>
        <header className="flex items-start gap-1 p-5 pr-3 pb-3">
          <div className="flex-1 space-y-1">
            <h2 className="font-serif text-xl">
              <Wording text={memory.text} />
            </h2>
            {memory.pattern?.wordings
              .filter((wording) => wording !== memory.text)
              .map((wording) => (
                <p key={wording} className="text-muted-foreground">
                  Also: <Wording text={wording} />
                </p>
              ))}
            {memory.retired_because && <p className="text-warning">{memory.retired_because}</p>}
          </div>
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Pin ${memory.text}`}
            title="A pinned pattern is used whatever its record"
            aria-pressed={pinned}
            onClick={() => togglePin()}
            className="aria-pressed:bg-memory-soft aria-pressed:text-memory"
          >
            <Pin />
          </Button>
          <ConfirmRemoval
            verb="Forget"
            name={memory.text}
            consequence="Its record goes with it, and the next task like it is planned from scratch."
            onConfirm={forget}
          />
        </header>
        <ol aria-label="Steps" className="space-y-2 px-5 pb-5 text-[0.8125rem] leading-6">
          {memory.pattern?.steps.map(({ id, tool, args }) => (
            <li key={id} className="flex items-baseline gap-x-3 max-sm:flex-col">
              <span className="w-24 shrink-0 font-medium">
                {id} · {tool}
              </span>
              <div>
                <Arguments args={args} />
              </div>
            </li>
          ))}
        </ol>
        <footer className="flex flex-wrap items-center gap-x-3 gap-y-1 border-t px-5 py-3 text-xs text-muted-foreground">
          <Badge tone={TONES[memory.status]} className="capitalize">
            {memory.status}
          </Badge>
          <span className="grow font-medium text-foreground">{record(memory)}</span>
          <span>
            Learned <Moment at={memory.created_at} />
            {memory.last_used_at && (
              <>
                , last used <Moment at={memory.last_used_at} />
              </>
            )}
          </span>
        </footer>
      </article>
    </Card>
  );
}
