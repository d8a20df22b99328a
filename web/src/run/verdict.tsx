import { MessageSquareText, ThumbsDown, ThumbsUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";

import { bodyOf, ofRun } from "@/api/client";
import type { Feedback, Run } from "@/api/types";
import { useStoreRun } from "@/api/use-store-run";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogTrigger } from "@/components/ui/dialog";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { FeedbackForm } from "./feedback-form";
import { isWrong } from "./status";

const EFFECTS_MS = 10_000;

/** Lets a person say whether a run was right, which outweighs its own checks. */
export function Verdict({ run }: { run: Run }) {
  const { api } = useSession();
  const storeRun = useStoreRun();
  const given = run.feedback;
  const verdict = given?.verdict;

  async function give(body: Feedback) {
    const reply = api.POST("/api/v1/runs/{run_id}/feedback", { ...ofRun(run.id), body });
    const judged = await bodyOf(reply);
    storeRun(judged);
    toast.success(`Marked as ${isWrong(judged) ? "wrong" : "right"}.`, {
      description: judged.effects.join(" "),
      duration: EFFECTS_MS,
      id: "verdict",
    });
  }

  const [markRight] = useAction(() =>
    give({ answer: null, note: null, ...given, verdict: "good" }),
  );
  // What was typed is never given up by one click.
  const wouldLose = verdict === "bad" && Boolean(given?.answer || given?.note);
  const right = (
    <Button
      variant="ghost"
      size="sm"
      aria-pressed={verdict === "good"}
      onClick={() => wouldLose || markRight()}
      className="aria-pressed:bg-primary-soft aria-pressed:text-primary"
    >
      <ThumbsUp /> Right
    </Button>
  );

  return (
    <>
      {wouldLose ? (
        <FeedbackDialog given={given} start="good" onGive={give}>
          {right}
        </FeedbackDialog>
      ) : (
        right
      )}
      <FeedbackDialog given={given} start="bad" onGive={give}>
        <Button
          variant="ghost"
          size="sm"
          aria-pressed={verdict === "bad"}
          className="aria-pressed:bg-warning-soft aria-pressed:text-warning"
        >
          <ThumbsDown /> Wrong
        </Button>
      </FeedbackDialog>
      <FeedbackDialog given={given} start={verdict} onGive={give}>
        <Button variant="ghost" size="sm">
          <MessageSquareText /> Note
        </Button>
      </FeedbackDialog>
    </>
  );
}

interface Props {
  given: Feedback | null;
  start?: Feedback["verdict"];
  onGive: (feedback: Feedback) => Promise<void>;
  children: ReactNode;
}

function FeedbackDialog({ given, start, onGive, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <Dialog open={open} onOpenChange={setOpen}>
      <DialogTrigger asChild>{children}</DialogTrigger>
      <DialogContent>
        <FeedbackForm
          given={given}
          start={start}
          onGive={(feedback) => onGive(feedback).then(() => setOpen(false))}
        />
      </DialogContent>
    </Dialog>
  );
}
