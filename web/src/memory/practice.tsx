import { Dumbbell } from "lucide-react";
import Link from "next/link";

import { bodyOf } from "@/api/client";
import { useDueTasks, usePractice, useRefresh } from "@/api/queries";
import type { Practised } from "@/api/types";
import { conversationHref } from "@/chat/address";
import { DialogForm } from "@/components/dialog-form";
import { Loaded } from "@/components/loaded";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { counted, number } from "@/lib/format";
import { spending } from "@/run/spending";
import { useSession } from "@/session/session";

const AT_ONCE = 5;
const OUTCOMES: Record<Practised["outcome"], { label: string; tone: Tone }> = {
  learned: { label: "Learned a plan", tone: "memory" },
  reached: { label: "Right, nothing new", tone: "success" },
  "not reached": { label: "Not reached", tone: "warning" },
  "under way": { label: "Under way", tone: "neutral" },
  stopped: { label: "Stopped", tone: "neutral" },
};

export function Practice() {
  const refresh = useRefresh("memories");
  return (
    <Dialog onOpenChange={(open) => open || refresh()}>
      <DialogTrigger asChild>
        <Button variant="outline">
          <Dumbbell /> Practice
        </Button>
      </DialogTrigger>
      <DialogContent>
        <DialogTitle>Practice</DialogTitle>
        <DialogDescription>
          Searches for better plans for the tasks that failed or that you marked wrong. Your
          correction only scores the plans. Each task is one run, and changes nothing outside.
        </DialogDescription>
        <Latest />
        <Start />
      </DialogContent>
    </Dialog>
  );
}

function Start() {
  const { api, ownKey } = useSession();
  const refresh = useRefresh("practice", "runs", "account");

  async function start() {
    const body = { limit: AT_ONCE, openai_api_key: ownKey };
    await bodyOf(api.POST("/api/v1/practice", { body }));
    await refresh();
  }

  return (
    <Loaded query={useDueTasks()}>
      {(due) =>
        due.length ? (
          <DialogForm
            verb={`Practise ${counted(Math.min(due.length, AT_ONCE), "task")}`}
            onSubmit={start}
          >
            <ul aria-label="Tasks to practise" className="list-disc space-y-1 pl-5 wrap-anywhere">
              {due.slice(0, AT_ONCE).map((task) => (
                <li key={task}>{task}</li>
              ))}
            </ul>
            {due.length > AT_ONCE && (
              <p className="text-muted-foreground">And {number(due.length - AT_ONCE)} more.</p>
            )}
          </DialogForm>
        ) : (
          <p className="text-muted-foreground">
            Nothing is due. Mark an answer wrong and give the right one, and it will be here.
          </p>
        )
      }
    </Loaded>
  );
}

function Latest() {
  const { data: tasks } = usePractice();
  if (!tasks?.length) return null;
  return (
    <ul aria-label="Practised" aria-live="polite" className="max-h-64 divide-y overflow-y-auto">
      {tasks.map((task) => (
        <li key={task.run_id} className="flex items-start gap-3 py-2">
          <Link
            href={conversationHref(task.conversation_id, task.run_id)}
            prefetch={false}
            className="min-w-0 flex-1 wrap-anywhere -outline-offset-2 hover:underline"
          >
            {task.task}
            <span className="block text-xs text-muted-foreground">
              {counted(task.branches_tried, "plan")} · {spending(task.usage)}
            </span>
          </Link>
          <Badge tone={OUTCOMES[task.outcome].tone}>{OUTCOMES[task.outcome].label}</Badge>
        </li>
      ))}
    </ul>
  );
}
