import { ChevronRight } from "lucide-react";

import type { Memory } from "@/api/types";
import { TONES } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { cn } from "@/lib/cn";
import { counted, shorten } from "@/lib/format";

import { KINDS } from "./kinds";
import { MemoryActions } from "./memory-actions";
import { MemorySheet } from "./memory-sheet";
import { guidelineOf, record } from "./record";
import { Expiry, Status, Strength } from "./standing";
import { Wording } from "./wording";

export function MemoryRow({ memory }: { memory: Memory }) {
  const { label, icon: Icon } = KINDS[memory.kind];
  const retired = memory.status === "retired";
  return (
    <li className="grid grid-cols-[auto_1fr_auto] items-center gap-x-3 py-3.5 pr-3 pl-4 sm:gap-x-4 sm:pl-5">
      <span
        className={cn(
          "rounded-full p-2 sm:row-span-3 sm:mt-1 sm:self-start sm:p-2.5",
          retired ? TONES.neutral : TONES.memory,
        )}
      >
        <Icon />
      </span>
      <p className="flex flex-wrap items-center gap-x-2">
        <span className="eyebrow">
          {label}
          {memory.pattern && (
            <span className="max-sm:hidden"> · {counted(memory.pattern.steps.length, "step")}</span>
          )}
        </span>
        <Status memory={memory} />
      </p>
      <MemoryActions memory={memory} />
      <div className="col-span-3 space-y-1 pr-2 max-sm:mt-1.5 sm:col-span-2 sm:-mt-0.5">
        <h3
          className={cn(
            "line-clamp-4 font-serif text-xl leading-snug",
            retired && "text-muted-foreground",
          )}
        >
          <Wording text={memory.text} />
        </h3>
        {memory.applies_when && (
          <p className="line-clamp-2 text-muted-foreground">
            Applies to: <Wording text={memory.applies_when} />
          </p>
        )}
        <p className="line-clamp-2 text-muted-foreground empty:hidden">{guidelineOf(memory)}</p>
        {memory.retired_because && <p className="text-warning">{memory.retired_because}</p>}
      </div>
      <div className="col-span-3 flex items-end gap-2 text-xs text-muted-foreground sm:col-span-2">
        <p className="flex flex-1 flex-wrap gap-x-4 gap-y-1 py-2">
          <span className="font-medium text-foreground">{record(memory)}</span>
          <Strength memory={memory} />
          {memory.expires_at && <Expiry at={memory.expires_at} />}
        </p>
        <MemorySheet memory={memory}>
          <Button variant="ghost" size="sm" aria-label={`Details of ${shorten(memory.text)}`}>
            Details <ChevronRight className="-mr-1" />
          </Button>
        </MemorySheet>
      </div>
    </li>
  );
}
