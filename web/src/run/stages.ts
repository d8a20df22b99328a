import { Brain, GraduationCap, type LucideIcon, Route, ShieldCheck, Zap } from "lucide-react";

import type { Run, Stage } from "@/api/types";
import { counted, percent } from "@/lib/format";

import { isWrong, ranToTheEnd } from "./status";

export type StageState = "pending" | "active" | "done" | "halted";

interface StageInfo {
  stage: Stage;
  label: string;
  about: string;
  icon: LucideIcon;
  /** What the stage came to, in a few words. */
  outcome: (run: Run) => string;
  /** Whether memory had a part in it. */
  remembers?: (run: Run) => boolean;
}

const memories = (ids: string[]) => counted(ids.length, "memory", "memories");
const recalled = (run: Run) => run.memories_used.length > 0;
const replayed = (run: Run) => run.plan.origin === "replayed";
const learned = (run: Run) => run.memories_learned.length > 0;

export const STAGES: StageInfo[] = [
  {
    stage: "recall",
    label: "Recall",
    about: "Looks for patterns, lessons, facts and preferences that fit this task.",
    icon: Brain,
    outcome: (run) => (recalled(run) ? memories(run.memories_used) : "Nothing fits"),
    remembers: recalled,
  },
  {
    stage: "plan",
    label: "Plan",
    about: "Replays a plan that worked, or makes a new one.",
    icon: Route,
    outcome: (run) =>
      replayed(run)
        ? "Replayed"
        : counted(run.plan.steps.filter((step) => !step.parent).length, "step"),
    remembers: (run) => run.plan.origin !== "planned",
  },
  {
    stage: "execute",
    label: "Execute",
    about: "Runs each step over your documents.",
    icon: Zap,
    outcome: ({ plan: { steps } }) =>
      `${steps.filter((step) => step.status === "done").length} of ${steps.length} done`,
  },
  {
    stage: "evaluate",
    label: "Evaluate",
    about: "Checks the result, and every quote against its source.",
    icon: ShieldCheck,
    outcome: (run) => (isWrong(run) ? "Overruled" : `Score ${percent(run.score ?? 0)}`),
  },
  {
    stage: "learn",
    label: "Learn",
    about: "Keeps what worked for next time, and the record of what was recalled.",
    icon: GraduationCap,
    outcome: (run) => (learned(run) ? memories(run.memories_learned) : "Nothing new"),
    remembers: learned,
  },
];

const position = (stage: Stage | null) => STAGES.findIndex((info) => info.stage === stage);

export function stateOf(stage: Stage, run: Run): StageState {
  if (stage !== run.stage) return position(stage) < position(run.stage) ? "done" : "pending";
  if (run.status === "running") return "active";
  return ranToTheEnd(run) ? "done" : "halted";
}
