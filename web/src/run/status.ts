import type { Run } from "@/api/types";
import type { Tone } from "@/components/ui/badge";

const STATUSES: Record<Run["status"], { label: string; tone: Tone }> = {
  queued: { label: "Queued", tone: "neutral" },
  running: { label: "Running", tone: "neutral" },
  waiting: { label: "Waiting for you", tone: "warning" },
  answered: { label: "Answered", tone: "success" },
  unanswered: { label: "No answer", tone: "warning" },
  partial: { label: "Partial", tone: "warning" },
  failed: { label: "Failed", tone: "destructive" },
  cancelled: { label: "Stopped", tone: "neutral" },
};

export const isWrong = (run: Run) => run.feedback?.verdict === "bad";

/** Its status, unless its person has overruled that. */
export const standingOf = (run: Run): { label: string; tone: Tone } =>
  isWrong(run) ? { label: "Marked wrong", tone: "destructive" } : STATUSES[run.status];

export const isGoing = (run: Run) => run.status === "queued" || run.status === "running";

export const isFinished = (run: Run) => !isGoing(run) && run.status !== "waiting";

export const ranToTheEnd = (run: Run) => run.status === "answered" || run.status === "unanswered";
