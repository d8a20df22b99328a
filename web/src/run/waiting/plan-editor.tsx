import { Plus, Trash2 } from "lucide-react";
import type { FormEvent } from "react";

import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";

import { BLANKS, type Draft, draftOf, isValidJson, nextId, scriptOf } from "./drafts";
import type { Replying, Script } from "./request";

interface Props extends Replying {
  script: Script;
  drafts: Draft[];
  /** Null discards them. */
  setDrafts: (drafts: Draft[] | null) => void;
}

export function PlanEditor({ script, drafts, setDrafts, reply, busy }: Props) {
  function run(event: FormEvent) {
    event.preventDefault();
    reply({ plan: scriptOf(drafts, script) });
  }

  return (
    <form onSubmit={run} className="space-y-3">
      <p className="text-muted-foreground">
        Write {"{s1}"} for the result of step s1. If your plan works, it is learned as your own.
      </p>
      {drafts.map((draft) => (
        <StepEditor
          key={draft.id}
          draft={draft}
          onChange={(changed) => setDrafts(drafts.map((one) => (one === draft ? changed : one)))}
          onRemove={() => setDrafts(drafts.filter((one) => one !== draft))}
        />
      ))}
      <div className="-ml-2.5 flex flex-wrap">
        {Object.entries(BLANKS).map(([tool, args]) => (
          <Button
            key={tool}
            type="button"
            variant="ghost"
            size="sm"
            onClick={() => setDrafts([...drafts, draftOf(nextId(drafts), tool, args, true)])}
          >
            <Plus /> Add a {tool}
          </Button>
        ))}
      </div>
      <div className="flex gap-2">
        <Button type="submit" disabled={busy || drafts.length === 0}>
          Run my plan
        </Button>
        <Button type="button" variant="outline" onClick={() => setDrafts(null)}>
          Discard changes
        </Button>
      </div>
    </form>
  );
}

interface StepProps {
  draft: Draft;
  onChange: (draft: Draft) => void;
  onRemove: () => void;
}

function StepEditor({ draft, onChange, onRemove }: StepProps) {
  return (
    <div role="group" aria-label={`Step ${draft.id}`} className="space-y-2 rounded-xl bg-muted p-4">
      <div className="-mt-1 flex flex-wrap items-center gap-x-3">
        <p className="mr-auto font-medium">
          {draft.id} · {draft.tool}
        </p>
        <label className="flex items-center gap-1.5">
          <input
            type="checkbox"
            checked={draft.answers}
            onChange={(event) => onChange({ ...draft, answers: event.target.checked })}
            className="size-4 accent-primary"
          />
          Gives the answer
        </label>
        <Button type="button" variant="ghost" size="icon" aria-label="Remove" onClick={onRemove}>
          <Trash2 />
        </Button>
      </div>
      {draft.args.map((arg) => (
        <label key={arg.name} className="grid items-center gap-x-3 sm:grid-cols-[5.5rem_1fr]">
          <span className="text-muted-foreground">{arg.name}</span>
          <Input
            autoComplete="off"
            value={arg.text}
            className={arg.isJson ? "font-mono" : ""}
            ref={(input) =>
              input?.setCustomValidity(
                arg.isJson && !isValidJson(arg.text) ? "This is not JSON." : "",
              )
            }
            onChange={({ target: { value: text } }) => {
              const args = draft.args.map((one) => (one === arg ? { ...arg, text } : one));
              onChange({ ...draft, args });
            }}
          />
        </label>
      ))}
    </div>
  );
}
