import { ThumbsDown, ThumbsUp } from "lucide-react";
import { useState } from "react";

import { MAX_TASK_CHARS } from "@/api/limits";
import type { Feedback } from "@/api/types";
import { DialogForm } from "@/components/dialog-form";
import { Field } from "@/components/field";
import { Segments } from "@/components/segments";
import { DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { Input, Textarea } from "@/components/ui/input";
import { useIsPaused } from "@/memory/paused";

const VERDICTS = [
  { value: "good", label: "Right", icon: ThumbsUp },
  { value: "bad", label: "Wrong", icon: ThumbsDown },
] as const;
const VERBS = { good: "Mark as right", bad: "Mark as wrong" };

interface Props {
  start: Feedback | null;
  onGive: (feedback: Feedback) => Promise<void>;
}

export function FeedbackForm({ start, onGive }: Props) {
  const [verdict, setVerdict] = useState(start?.verdict ?? "good");
  const paused = useIsPaused();
  const give = (valueOf: (name: string) => string) =>
    onGive({ verdict, answer: valueOf("answer") || null, note: valueOf("note") || null });

  return (
    <>
      <DialogTitle>How did this run do?</DialogTitle>
      <DialogDescription>
        {paused
          ? "Learning is paused, so this is only kept with the run."
          : "Your verdict counts for or against the memories behind it. You can change it later."}
      </DialogDescription>
      <DialogForm verb={VERBS[verdict]} onSubmit={give}>
        <Segments label="Verdict" options={VERDICTS} value={verdict} onChange={setVerdict} />
        <Field label="The right answer" optional>
          {(control) => (
            <Input
              name="answer"
              defaultValue={start?.answer ?? ""}
              maxLength={MAX_TASK_CHARS}
              autoComplete="off"
              {...control}
            />
          )}
        </Field>
        <Field
          label="Note"
          optional
          hint="It becomes a lesson for tasks like this one. Begin with “Always” or “Never” to set a preference."
        >
          {(control) => (
            <Textarea
              name="note"
              defaultValue={start?.note ?? ""}
              maxLength={MAX_TASK_CHARS}
              {...control}
            />
          )}
        </Field>
      </DialogForm>
    </>
  );
}
