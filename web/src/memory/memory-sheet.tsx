import type { ReactNode } from "react";

import type { Memory, PatternStep } from "@/api/types";
import { Facts } from "@/components/facts";
import { Moment } from "@/components/moment";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { percent } from "@/lib/format";
import { Arguments } from "@/plan/arguments";
import { OpenRun } from "@/run/open-run";

import { KINDS } from "./kinds";
import { MemoryActions } from "./memory-actions";
import { guidelineOf, record } from "./record";
import { Revisions } from "./revisions";
import { Expiry, FADING, Status, STATUSES } from "./standing";
import { Wording } from "./wording";

const LONG_TEXT_CHARS = 100;
const TEACHERS: Record<Memory["learned_from"], string> = {
  run: "From a run",
  verdict: "From your verdict",
  note: "From your note",
  user: "From your own words",
};

/** All that is known of a memory. `children` is the button that opens it. */
export function MemorySheet({ memory, children }: { memory: Memory; children: ReactNode }) {
  return (
    <Dialog>
      <DialogTrigger asChild>{children}</DialogTrigger>
      <DialogContent
        place="right"
        // The first button would take the focus, and a second Enter would then pin the memory.
        onOpenAutoFocus={(event) => {
          event.preventDefault();
          (event.currentTarget as HTMLElement).focus();
        }}
      >
        <div className="space-y-1 border-b px-6 pt-3 pb-5">
          <div className="flex items-center justify-between pr-6">
            <p className="eyebrow">{KINDS[memory.kind].label}</p>
            <MemoryActions memory={memory} />
          </div>
          <DialogTitle className="line-clamp-4 pr-0">
            <Wording text={memory.text} />
          </DialogTitle>
          <DialogDescription>{KINDS[memory.kind].about}</DialogDescription>
        </div>
        <Facts facts={factsOf(memory)} />
      </DialogContent>
    </Dialog>
  );
}

const factsOf = (memory: Memory) => ({
  "Full text": memory.text.length > LONG_TEXT_CHARS && memory.text,
  Status: (
    <>
      <Status memory={memory} /> {memory.retired_because ?? STATUSES[memory.status].about}
    </>
  ),
  "Applies to": memory.applies_when && <Wording text={memory.applies_when} />,
  "Also fits": wordings(memory.pattern?.wordings.filter((wording) => wording !== memory.text)),
  "Not for": wordings(memory.pattern?.misfits),
  Steps: memory.pattern && <Steps steps={memory.pattern.steps} />,
  Guideline: guidelineOf(memory),
  Record: record(memory),
  "Last used": memory.last_used_at && <Moment at={memory.last_used_at} />,
  Strength: `${percent(memory.strength)}. ${FADING}`,
  Expiry: memory.expires_at ? <Expiry at={memory.expires_at} /> : "Never",
  Learned: (
    <div className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
      <span>
        {TEACHERS[memory.learned_from]}, <Moment at={memory.created_at} />
      </span>
      {memory.source_run && (
        <OpenRun id={memory.source_run} variant="outline">
          Open the run that taught it
        </OpenRun>
      )}
    </div>
  ),
  History: <Revisions memoryId={memory.id} />,
});

const wordings = (texts: string[] = []) => texts.length > 0 && <Wording text={texts.join("\n")} />;

function Steps({ steps }: { steps: PatternStep[] }) {
  return (
    <ol aria-label="Steps" className="space-y-2 text-[0.8125rem] leading-6">
      {steps.map(({ id, tool, args }) => (
        <li key={id} className="rounded-xl border bg-background px-3 py-2">
          <p className="font-medium">
            {id} · {tool}
          </p>
          <Arguments args={args} />
        </li>
      ))}
    </ol>
  );
}
