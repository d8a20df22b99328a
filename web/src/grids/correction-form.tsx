import type { FormEvent } from "react";

import { MAX_TASK_CHARS } from "@/api/limits";
import { Field } from "@/components/field";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { useAction } from "@/lib/use-action";

import type { Cell } from "./types";

interface Props {
  cell: Cell;
  onSave: (text: string | null, note?: string) => Promise<void>;
  onCancel: () => void;
}

export function CorrectionForm({ cell, onSave, onCancel }: Props) {
  const [save, busy] = useAction(onSave);

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const [text, note] = ["text", "note"].map((name) => String(form.get(name)).trim());
    save(text || null, note || undefined);
  }

  return (
    <form onSubmit={submit} className="space-y-4 border-t pt-4">
      <Field label="The right answer" hint="Leave it empty if the sources do not state it.">
        {(control) => (
          <Input
            {...control}
            name="text"
            autoFocus
            defaultValue={cell.text ?? ""}
            maxLength={MAX_TASK_CHARS}
          />
        )}
      </Field>
      <Field label="Why" optional>
        {(control) => <Input {...control} name="note" maxLength={MAX_TASK_CHARS} />}
      </Field>
      <div className="flex gap-2">
        <Button disabled={busy}>Save</Button>
        <Button type="button" variant="outline" onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
