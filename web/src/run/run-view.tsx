import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";

import { Answer } from "@/answer/answer";
import { Draft } from "@/answer/draft";
import { Nearest } from "@/answer/nearest";
import type { Run } from "@/api/types";
import { Card } from "@/components/ui/card";
import { cn } from "@/lib/cn";
import { counted } from "@/lib/format";
import { PlanView } from "@/plan/plan-view";
import { useHere } from "@/settings/destination";

import { Pipeline } from "./pipeline";
import { RunFooter } from "./run-footer";
import { involvesMemory, RunMemories } from "./run-memories";
import { Starting } from "./starting";
import { isFinished, isGoing, standingOf } from "./status";
import { useFollowing } from "./use-following";
import { useLiveRun } from "./use-live-run";
import { Waiting } from "./waiting/waiting";
import { WebOffer } from "./web-offer";
import { WrittenFiles } from "./written-files";

const LONG_TASK_CHARS = 160;

interface Props {
  run: Run;
  /** The one run of a conversation that is scrolled to and has its plan open. */
  inFocus: boolean;
  onRetry?: () => void;
  onLookOnWeb?: () => void;
}

export function RunView({ run, inFocus, onRetry, onLookOnWeb }: Props) {
  const here = useHere();
  const draft = useLiveRun(run);
  const { article, result } = useFollowing(inFocus, isGoing(run) && !draft);
  // “Remember that…” and small talk end before the first stage.
  const hasStages = run.stage !== null || isGoing(run);
  const inReview = run.waiting_for?.kind === "plan";
  const askedToChange = run.exchanges.some(({ request }) => request.kind === "call");

  return (
    // The last run has the window to itself, so that the page stays still while it grows.
    <article
      ref={article}
      aria-labelledby={run.id}
      className="space-y-5 not-last:border-b not-last:pb-10 last:min-h-[calc(100dvh-14rem)]"
    >
      <header className="space-y-1.5">
        <h2
          id={run.id}
          className={cn(
            "font-serif leading-tight tracking-tight whitespace-pre-line",
            run.task.length > LONG_TASK_CHARS ? "text-xl" : "text-2xl sm:text-[1.75rem]",
          )}
        >
          {run.task}
        </h2>
        {run.options.source_ids && (
          <Context>Limited to {counted(run.options.source_ids.length, "source")}.</Context>
        )}
        {run.options.web && <Context>The web is on: search queries leave {here}.</Context>}
        {run.question && !run.task.startsWith(run.question) && (
          <Context>Understood as: {run.question}</Context>
        )}
        {run.plan.review === "edited" && <Context>With the plan that you wrote.</Context>}
        {run.constraints.length > 0 && <Context>Keeping to: {run.constraints.join(" ")}</Context>}
        <p role="status" className="sr-only">
          {standingOf(run).label} {run.status === "running" && run.stage}
        </p>
      </header>
      {(hasStages || involvesMemory(run)) && (
        <Card className="divide-y overflow-hidden empty:hidden">
          {hasStages && <Pipeline run={run} />}
          {hasStages && (run.status === "queued" || !run.stage) && <Starting run={run} />}
          <RunMemories run={run} />
          {run.plan.steps.length > 0 && !inReview && <PlanView run={run} openAtFirst={inFocus} />}
        </Card>
      )}
      <div ref={result} className="mb-0 scroll-mb-40" />
      {draft && <Draft text={draft} />}
      {run.waiting_for && (
        <Waiting key={run.waiting_for.number} run={run} request={run.waiting_for} />
      )}
      {isFinished(run) && (
        <>
          <Answer run={run} />
          <WrittenFiles run={run} />
          {run.status === "unanswered" && inFocus && !askedToChange && <Nearest run={run} />}
          {run.status === "unanswered" && !run.options.web && !askedToChange && onLookOnWeb && (
            <WebOffer onAccept={onLookOnWeb} />
          )}
          <RunFooter run={run} onRetry={onRetry} />
        </>
      )}
    </article>
  );
}

function Context({ children }: { children: ReactNode }) {
  return (
    <p className="flex gap-2 text-muted-foreground">
      <CornerDownRight className="mt-0.5" /> <span>{children}</span>
    </p>
  );
}
