"use client";

import { useSearchParams } from "next/navigation";
import { useRef } from "react";

import type { ApiError } from "@/api/client";
import { useConversation } from "@/api/queries";
import type { Run } from "@/api/types";
import { Loaded } from "@/components/loaded";
import { Alert } from "@/components/ui/alert";
import { fromNow } from "@/lib/format";
import { useKept } from "@/lib/use-kept";
import { RunView } from "@/run/run-view";
import { isGoing } from "@/run/status";

import { Composer } from "./composer";
import { QuotaDialog } from "./quota-dialog";
import { usePickedSources } from "./source-picker";
import { useStrategy } from "./strategy-picker";
import { useReview, useWeb } from "./switches";
import { useAsk } from "./use-ask";
import { Welcome } from "./welcome";

export function Chat() {
  const address = useSearchParams();
  const conversationId = address.get("c");
  const conversation = useConversation(conversationId);
  const input = useRef<HTMLTextAreaElement>(null);
  const [typed, setTyped] = useKept<string>("typed");
  const [verify, setVerify] = useKept<boolean>("verify");
  const [sources, setSources] = usePickedSources();
  const [web] = useWeb();
  const [review] = useReview();
  const [strategy] = useStrategy();
  const { ask, sending, refused, dismiss } = useAsk(conversationId, (request) => {
    if ("task" in request && input.current?.value === request.task) {
      setTyped(null);
      setVerify(null);
    }
    // On a touch screen, the focus would bring up a keyboard that covers the run.
    if (matchMedia("(pointer: fine)").matches) input.current?.focus({ preventScroll: true });
  });

  const going = conversation.data?.find(isGoing);
  const busy = sending || going !== undefined;
  const way = { sources, web, review, strategy };
  const send = (task: string, verify = false) => busy || ask({ ...way, task, verify });
  const retry = (run: Run, onTheWeb = web) => ask({ ...way, web: onTheWeb, retry: run.id });
  const isWaiting = conversation.data?.at(-1)?.status === "waiting";
  const next = isWaiting ? "Reply above, or ask something else" : "Ask a follow-up";
  const outOfRuns = refused?.error.status === 402;

  return (
    <div className="mx-auto flex w-full max-w-4xl flex-1 flex-col px-4 sm:px-8">
      {conversationId ? (
        <div className="flex-1 space-y-12 py-8">
          <h1 className="sr-only">Conversation</h1>
          <Loaded query={conversation}>
            {(runs) =>
              runs.map((run) => (
                <RunView
                  key={run.id}
                  run={run}
                  inFocus={run.id === (address.get("run") ?? runs.at(-1)?.id)}
                  onRetry={busy ? undefined : () => retry(run)}
                  onLookOnWeb={busy || run !== runs.at(-1) ? undefined : () => retry(run, true)}
                />
              ))
            }
          </Loaded>
        </div>
      ) : (
        <Welcome onTry={send} />
      )}
      <div className="sticky bottom-0 z-20 -mx-2 space-y-2 bg-linear-to-t from-background from-75% px-2 pt-4 pb-3">
        {refused && !outOfRuns && <Refusal error={refused.error} />}
        <Composer
          ref={input}
          placeholder={conversationId ? next : "Ask a question, or name a topic"}
          typed={typed ?? ""}
          onType={setTyped}
          sources={sources}
          onPickSources={setSources}
          verifying={[verify ?? false, setVerify]}
          onSend={() => send(typed ?? "", verify ?? false)}
          going={going}
        />
      </div>
      {outOfRuns && (
        <QuotaDialog
          reason={refused.error.message}
          onKey={(key) => ask(refused.request, key)}
          onDismiss={dismiss}
          returnFocusTo={input}
        />
      )}
    </div>
  );
}

function Refusal({ error }: { error: ApiError }) {
  if (error.status !== 429) return <Alert>{error.message}</Alert>;
  return (
    <Alert tone="warning">
      {error.message}. Try again {fromNow(error.retryAfterSeconds)}.
    </Alert>
  );
}
