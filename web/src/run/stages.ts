import { Brain, GraduationCap, type LucideIcon, Route, ShieldCheck, Zap } from "lucide-react";

import type { Run, Stage } from "@/api/types";
import { counted, percent } from "@/lib/format";

import { ranToTheEnd } from "./status";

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

const recalled = (run: Run) => run.memories_used.length > 0;
const replayed = (run: Run) => run.plan.origin === "replayed";
const learned = (run: Run) => run.memories_learned.length > 0;

export const STAGES: StageInfo[] = [
  {
    stage: "recall",
    label: "Recall",
    about: "Looks for a plan that worked on a task like this one.",
    icon: Brain,
    outcome: (run) => (recalled(run) ? "Pattern found" : "No pattern"),
    remembers: recalled,
  },
  {
    stage: "plan",
    label: "Plan",
    about: "Replays that plan, or makes a new one.",
    icon: Route,
    outcome: (run) =>
      replayed(run)
        ? "Replayed"
        : counted(run.plan.steps.filter((step) => !step.parent).length, "step"),
    remembers: replayed,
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
    outcome: (run) => `Score ${percent(run.score ?? 0)}`,
  },
  {
    stage: "learn",
    label: "Learn",
    about: "Keeps a plan that worked as a pattern for next time.",
    icon: GraduationCap,
    outcome: (run) =>
      learned(run) ? "New pattern" : replayed(run) ? "Record updated" : "No new pattern",
    remembers: learned,
  },
];

const position = (stage: Stage | null) => STAGES.findIndex((info) => info.stage === stage);

export function stateOf(stage: Stage, run: Run): StageState {
  if (stage !== run.stage) return position(stage) < position(run.stage) ? "done" : "pending";
  if (run.status === "running") return "active";
  return ranToTheEnd(run) ? "done" : "halted";
}
