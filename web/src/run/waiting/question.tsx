import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { useKept } from "@/lib/use-kept";

import type { Replying } from "./request";

const MAX_ANSWER_CHARS = 1000;

export function Question({ name, reply, busy }: Replying) {
  const [typed, setAnswer] = useKept<string>(name);
  const answer = typed ?? "";
  return (
    <form
      className="flex flex-wrap gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        reply({ answer });
      }}
    >
      <Input
        aria-label="Your answer"
        // The person is still in the task box, and would answer there.
        autoFocus
        autoComplete="off"
        maxLength={MAX_ANSWER_CHARS}
        value={answer}
        onChange={(event) => setAnswer(event.target.value)}
        className="h-9 flex-1 basis-56"
      />
      <Button type="submit" disabled={busy || !answer.trim()}>
        Answer
      </Button>
      <Button type="button" variant="outline" onClick={() => reply({ decision: "reject" })}>
        Stop
      </Button>
    </form>
  );
}
