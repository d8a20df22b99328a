import type { Memory } from "@/api/types";
import { Badge, type Tone } from "@/components/ui/badge";
import { fromNow, percent, secondsUntil } from "@/lib/format";

export const STATUSES: Record<Memory["status"], { label: string; tone: Tone; about: string }> = {
  candidate: { label: "Candidate", tone: "neutral", about: "In use, and not yet proven." },
  proven: {
    label: "Proven",
    tone: "success",
    about: "It has worked on different tasks, and you confirmed an answer.",
  },
  pinned: { label: "Pinned", tone: "memory", about: "It is used whatever its record." },
  retired: { label: "Retired", tone: "warning", about: "It is no longer used." },
};

export const FADING = "It halves for every 180 days without use, unless the memory is pinned.";

export function Status({ memory }: { memory: Memory }) {
  const { label, tone, about } = STATUSES[memory.status];
  return (
    <Badge tone={tone} title={about}>
      {label}
    </Badge>
  );
}

export function Strength({ memory }: { memory: Memory }) {
  return (
    <span title={FADING} className="inline-flex items-center gap-1.5 tabular-nums">
      <span aria-hidden className="h-1 w-8 overflow-hidden rounded-full bg-border">
        <span className="block h-full bg-memory" style={{ width: percent(memory.strength) }} />
      </span>
      Strength {percent(memory.strength)}
    </span>
  );
}

export function Expiry({ at }: { at: string }) {
  const seconds = secondsUntil(at);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {seconds > 0 ? "Expires" : "Expired"} {fromNow(seconds)}
    </time>
  );
}
