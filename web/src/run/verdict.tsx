import { MessageSquareText, ThumbsDown, ThumbsUp } from "lucide-react";
import { type ReactNode, useState } from "react";

import { bodyOf, ofRun } from "@/api/client";
import type { Feedback, Run } from "@/api/types";
import { useStoreRun } from "@/api/use-store-run";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogTrigger } from "@/components/ui/dialog";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { FeedbackForm } from "./feedback-form";

/** Lets a person say whether a run was right, which outweighs its own checks. */
export function Verdict({ run }: { run: Run }) {
  const { api } = useSession();
  const storeRun = useStoreRun();
  const given = run.feedback;
  const give = async (body: Feedback) =>
    storeRun(await bodyOf(api.POST("/api/v1/runs/{run_id}/feedback", { ...ofRun(run.id), body })));
  // What was said with the other verdict goes with it.
  const saying = (verdict: Feedback["verdict"]) =>
    given?.verdict === verdict ? given : { verdict, answer: null, note: null };
  const [markRight] = useAction(() => give(saying("good")));

  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        aria-pressed={given?.verdict === "good"}
        onClick={() => markRight()}
        className="aria-pressed:bg-primary-soft aria-pressed:text-primary"
      >
        <ThumbsUp /> Right
      </Button>
      <FeedbackDialog start={saying("bad")} onGive={give}>
        <Button
          variant="ghost"
          size="sm"
          aria-pressed={given?.verdict === "bad"}
          className="aria-pressed:bg-warning-soft aria-pressed:text-warning"
        >
          <ThumbsDown /> Wrong
        </Button>
      </FeedbackDialog>
      <FeedbackDialog start={given} onGive={give}>
        <Button variant="ghost" size="sm">
          <MessageSquareText /> Note
        </Button>
      </FeedbackDialog>
    </>
  );
}

interface Props {
  start: Feedback | null;
  onGive: (feedback: Feedback) => Promise<void>;
  children: ReactNode;
}

function FeedbackDialog({ start, onGive, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <Dialog open={open} onOpenChange={setOpen}>
      <DialogTrigger asChild>{children}</DialogTrigger>
      <DialogContent>
        <FeedbackForm
          start={start}
          onGive={(feedback) => onGive(feedback).then(() => setOpen(false))}
        />
      </DialogContent>
    </Dialog>
  );
}
