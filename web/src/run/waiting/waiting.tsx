import type { Run } from "@/api/types";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useSession } from "@/session/session";
import { KeyForm } from "@/settings/key-form";

import { CallApproval } from "./call-approval";
import { PlanReview } from "./plan-review";
import { Question } from "./question";
import { useReply } from "./use-reply";

interface Props {
  run: Run;
  request: NonNullable<Run["waiting_for"]>;
}

/** What a run asks of its person. Give it the request's number as its key. */
export function Waiting({ run, request }: Props) {
  const { ownKey } = useSession();
  const { refusal, ...replying } = useReply(run, request.number);
  const { reply, busy } = replying;
  const lacksKey = run.options.own_key && !ownKey;

  return (
    <Card asChild className="space-y-4 border-warning/60 p-5">
      <section aria-label="Waiting for you">
        <h3 className="font-serif text-xl">
          {request.kind === "key" ? "This run is waiting for your key" : request.text}
        </h3>
        {(lacksKey || request.kind === "key") && (
          <p className="text-muted-foreground">
            It uses your own key, which the server never stores. It will go on from where it was.
          </p>
        )}
        {lacksKey && (
          <KeyForm
            action="Continue"
            onKey={(openai_api_key) => request.kind === "key" && reply({ openai_api_key })}
          />
        )}
        {request.kind === "plan" && <PlanReview script={request.plan} {...replying} />}
        {request.kind === "question" && <Question {...replying} />}
        {request.kind === "call" && <CallApproval call={request} {...replying} />}
        {request.kind === "key" && (
          <div className="flex gap-2">
            {ownKey && (
              <Button disabled={busy} onClick={() => reply({})}>
                Continue with my key
              </Button>
            )}
            <Button variant="outline" onClick={() => reply({ decision: "reject" })}>
              Stop
            </Button>
          </div>
        )}
        {refusal && <Alert>{refusal}</Alert>}
      </section>
    </Card>
  );
}
