import { ArrowUp, Square } from "lucide-react";
import type { KeyboardEvent, Ref } from "react";

import { MAX_DRAFT_CHARS, MAX_TASK_CHARS } from "@/api/limits";
import { useAccount } from "@/api/queries";
import type { Run } from "@/api/types";
import { Button } from "@/components/ui/button";
import { counted, number } from "@/lib/format";
import { useStop } from "@/run/use-stop";
import { useSession } from "@/session/session";
import { useDestination, useHere } from "@/settings/destination";

import { SourcePicker } from "./source-picker";
import { StrategyPicker } from "./strategy-picker";
import { type Choice, Switches, useWeb } from "./switches";

interface Props {
  ref: Ref<HTMLTextAreaElement>;
  placeholder: string;
  typed: string;
  onType: (text: string) => void;
  sources: string[];
  onPickSources: (ids: string[]) => void;
  /** Whether what is typed is a draft to check. */
  verifying: Choice;
  onSend: () => void;
  /** The run under way. Its stop button is not in Send's place, where a second click lands. */
  going?: Run;
}

export function Composer({
  ref,
  placeholder,
  typed,
  onType,
  sources,
  onPickSources,
  verifying,
  onSend,
  going,
}: Props) {
  const [stop] = useStop();
  const [isADraft] = verifying;
  const limit = isADraft ? MAX_DRAFT_CHARS : MAX_TASK_CHARS;
  const excess = [...typed].length - limit;
  const sendable = typed.trim() !== "" && excess <= 0;

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (sendable) onSend();
  }

  return (
    <div className="rounded-2xl border border-input bg-card shadow-card has-[textarea:focus]:border-primary has-[textarea:focus]:ring-3 has-[textarea:focus]:ring-primary/15">
      <textarea
        ref={ref}
        aria-label="Task"
        placeholder={isADraft ? "Paste a draft to check against your sources" : placeholder}
        rows={1}
        value={typed}
        onChange={(event) => onType(event.target.value)}
        onKeyDown={sendOnEnter}
        className="block field-sizing-content max-h-48 w-full resize-none px-4 pt-3 pb-1 text-base outline-none placeholder:text-muted-foreground"
      />
      <div className="flex flex-wrap items-center gap-x-2 p-2 pt-1 max-sm:gap-x-0">
        <SourcePicker picked={sources} onPick={onPickSources} />
        <Switches verifying={verifying} />
        <StrategyPicker />
        <div className="flex flex-1 basis-60 items-center gap-2">
          <p className="min-w-0 flex-1 text-right text-xs text-muted-foreground">
            {excess > 0 ? (
              <span role="alert" className="text-destructive">
                {counted(excess, "character")} over the limit of {number(limit)}
              </span>
            ) : (
              <Standing />
            )}
          </p>
          {going && (
            <Button variant="outline" onClick={() => stop(going)}>
              <Square className="size-3 fill-current" /> Stop
            </Button>
          )}
          <Button size="icon" aria-label="Send" disabled={!sendable || !!going} onClick={onSend}>
            <ArrowUp />
          </Button>
        </div>
      </div>
    </div>
  );
}

/** Where the next task will go, and what it will use up. */
function Standing() {
  const { ownKey } = useSession();
  const { data: account } = useAccount();
  const [web] = useWeb();
  const here = useHere();
  const destination = useDestination();
  const model = ownKey ? account?.own_key_model : account?.model;
  if (!account || !model) return null;
  const hosts = [model, ...(!ownKey && account.planner_model ? [account.planner_model] : [])];
  const modelsAlone = !web && !account.own_tools;
  const where = [
    (modelsAlone || hosts.some(({ host }) => host)) && `Text ${destination(...hosts)}`,
    web && `Search queries leave ${here}`,
    account.own_tools && "Your tools get text",
  ];
  const left =
    account.free_runs === null ? null : Math.max(account.free_runs - account.free_runs_used, 0);
  return (
    <>
      <span className="max-sm:hidden">{model.name} · </span>
      {where.filter(Boolean).join(" · ")}
      {ownKey ? " · your key" : left !== null && ` · ${counted(left, "free run")} left`}
    </>
  );
}
