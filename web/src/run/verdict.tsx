import { ThumbsDown, ThumbsUp } from "lucide-react";
import { useState } from "react";

import { bodyOf, ofRun } from "@/api/client";
import { MAX_TASK_CHARS } from "@/api/limits";
import type { Feedback, Run } from "@/api/types";
import { useStoreRun } from "@/api/use-store-run";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

/** Lets a person say whether a run was right, which outweighs its own checks. */
export function Verdict({ run }: { run: Run }) {
  const { api } = useSession();
  const storeRun = useStoreRun();
  const [correcting, setCorrecting] = useState(false);
  const [give] = useAction(async (body: Feedback) => {
    storeRun(await bodyOf(api.POST("/api/v1/runs/{run_id}/feedback", { ...ofRun(run.id), body })));
    setCorrecting(false);
  });

  function correct(form: FormData) {
    const text = (name: string) => String(form.get(name)).trim() || null;
    give({ verdict: "bad", answer: text("answer"), note: text("note") });
  }

  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        aria-pressed={run.feedback?.verdict === "good"}
        onClick={() => give({ verdict: "good", answer: null, note: null })}
        className="aria-pressed:bg-primary-soft aria-pressed:text-primary"
      >
        <ThumbsUp /> Right
      </Button>
      <Dialog open={correcting} onOpenChange={setCorrecting}>
        <DialogTrigger asChild>
          <Button
            variant="ghost"
            size="sm"
            aria-pressed={run.feedback?.verdict === "bad"}
            className="aria-pressed:bg-warning-soft aria-pressed:text-warning"
          >
            <ThumbsDown /> Wrong
          </Button>
        </DialogTrigger>
        <DialogContent>
          <DialogTitle>Mark this run as wrong</DialogTitle>
          <DialogDescription>
            It counts as a loss for the pattern behind it, if there is one.
          </DialogDescription>
          <form action={correct} className="space-y-3">
            <Field name="answer" label="The right answer" value={run.feedback?.answer} />
            <Field name="note" label="Note" value={run.feedback?.note} />
            <Button className="w-full">Mark as wrong</Button>
          </form>
        </DialogContent>
      </Dialog>
    </>
  );
}

function Field({ name, label, value }: { name: string; label: string; value?: string | null }) {
  return (
    <label className="block font-medium">
      {label} <span className="font-normal text-muted-foreground">(optional)</span>
      <Input
        name={name}
        defaultValue={value ?? ""}
        maxLength={MAX_TASK_CHARS}
        autoComplete="off"
        className="mt-2 font-normal"
      />
    </label>
  );
}
