import { ThumbsDown, ThumbsUp } from "lucide-react";
import { useState } from "react";

import { MAX_TASK_CHARS } from "@/api/limits";
import type { Feedback } from "@/api/types";
import { DialogForm } from "@/components/dialog-form";
import { Field } from "@/components/field";
import { Segments } from "@/components/segments";
import { Alert } from "@/components/ui/alert";
import { DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { Input, Textarea } from "@/components/ui/input";
import { useIsPaused } from "@/memory/paused";

const VERDICTS = [
  { value: "good", label: "Right", icon: ThumbsUp },
  { value: "bad", label: "Wrong", icon: ThumbsDown },
] as const;
const VERBS = { good: "Mark as right", bad: "Mark as wrong" };

interface Props {
  given: Feedback | null;
  /** The verdict that is chosen at first. With none, the person must choose. */
  start?: Feedback["verdict"];
  onGive: (feedback: Feedback) => Promise<void>;
}

export function FeedbackForm({ given, start, onGive }: Props) {
  const [verdict, setVerdict] = useState(start);
  const [answer, setAnswer] = useState(given?.answer ?? "");
  const paused = useIsPaused();
  const give = async (valueOf: (name: string) => string) =>
    verdict &&
    onGive({ verdict, answer: valueOf("answer") || null, note: valueOf("note") || null });

  return (
    <>
      <DialogTitle>How did this run do?</DialogTitle>
      <DialogDescription>
        {paused
          ? "Learning is paused, so this is only kept with the run."
          : "Your verdict counts for or against the memories behind it. You can change it later."}
      </DialogDescription>
      <DialogForm
        verb={verdict ? VERBS[verdict] : "Choose right or wrong"}
        ready={!!verdict}
        onSubmit={give}
      >
        <Segments label="Verdict" options={VERDICTS} value={verdict} onChange={setVerdict} />
        {verdict === "good" ? (
          answer && (
            <Alert tone="warning">
              A run that is right needs no other answer, so “{answer}” goes.
            </Alert>
          )
        ) : (
          <Field label="The right answer" optional>
            {(control) => (
              <Input
                name="answer"
                value={answer}
                onChange={(event) => {
                  setAnswer(event.target.value);
                  setVerdict("bad");
                }}
                maxLength={MAX_TASK_CHARS}
                autoComplete="off"
                {...control}
              />
            )}
          </Field>
        )}
        <Field
          label="Note"
          optional
          hint="It becomes a lesson for tasks like this one, or a preference if it is meant for all."
        >
          {(control) => (
            <Textarea
              name="note"
              defaultValue={given?.note ?? ""}
              maxLength={MAX_TASK_CHARS}
              {...control}
            />
          )}
        </Field>
      </DialogForm>
    </>
  );
}
