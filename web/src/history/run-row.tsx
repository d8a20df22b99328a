import { Repeat2 } from "lucide-react";
import Link from "next/link";

import type { Run } from "@/api/types";
import { conversationHref } from "@/chat/address";
import { Moment } from "@/components/moment";
import { Badge } from "@/components/ui/badge";
import { counted, percent } from "@/lib/format";
import { DeleteRun } from "@/run/delete-run";
import { spending } from "@/run/spending";
import { isGoing, isWrong, standingOf } from "@/run/status";

export function RunRow({ run }: { run: Run }) {
  const { label, tone } = standingOf(run);
  const gist = run.short_answer ?? run.lead ?? run.error ?? run.sections[0]?.statements[0]?.text;
  return (
    <li className="relative flex items-center hover:bg-background sm:pr-3">
      <Link
        href={conversationHref(run.conversation_id, run.id)}
        prefetch={false}
        className="flex min-h-28 min-w-0 flex-1 items-start gap-4 py-4 pr-3 pl-5 -outline-offset-2 sm:items-center"
      >
        <div className="min-w-0 flex-1 space-y-1">
          <p className="line-clamp-2 font-serif text-lg leading-snug">{run.question ?? run.task}</p>
          <p className="truncate font-medium">
            {isWrong(run) ? (
              <>
                {run.feedback?.answer && `The right answer: ${run.feedback.answer} `}
                <s className="font-normal text-muted-foreground">{gist}</s>
              </>
            ) : (
              gist
            )}
          </p>
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1 pt-1 text-xs text-muted-foreground">
            <Badge tone={tone}>{label}</Badge>
            {run.options.source_ids && (
              <Badge>{counted(run.options.source_ids.length, "source")}</Badge>
            )}
            {run.options.practice && <Badge tone="memory">Practice</Badge>}
            {run.plan.origin === "replayed" && (
              <Badge tone="memory">
                <Repeat2 /> Replayed
              </Badge>
            )}
            <span>
              <Moment at={run.created_at} /> · {spending(run.usage)}
            </span>
          </p>
        </div>
        {run.score !== null && !isWrong(run) && <Score score={run.score} />}
      </Link>
      <div className="right-4.5 bottom-2 w-9 max-sm:absolute">
        {!isGoing(run) && <DeleteRun run={run} />}
      </div>
    </li>
  );
}

function Score({ score }: { score: number }) {
  return (
    <span className="relative grid size-12 shrink-0 place-items-center text-[0.6875rem] font-semibold tabular-nums">
      <svg aria-hidden viewBox="0 0 48 48" className="absolute -rotate-90 fill-none stroke-3">
        <circle cx={24} cy={24} r={22} className="stroke-muted" />
        <circle
          cx={24}
          cy={24}
          r={22}
          pathLength={1}
          strokeDasharray={`${score} 1`}
          className="stroke-primary"
        />
      </svg>
      <span className="sr-only">Score</span> {percent(score)}
    </span>
  );
}
