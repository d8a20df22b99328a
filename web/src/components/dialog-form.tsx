import { type FormEvent, type ReactNode, useState, useTransition } from "react";

import { Alert } from "./ui/alert";
import { Button } from "./ui/button";
import { DialogClose } from "./ui/dialog";

interface Props {
  verb: string;
  destructive?: boolean;
  ready?: boolean;
  onSubmit: (valueOf: (name: string) => string) => Promise<unknown>;
  children: ReactNode;
}

/** A refusal is shown in the form, with all that was typed still there. */
export function DialogForm({ verb, destructive, ready = true, onSubmit, children }: Props) {
  const [busy, start] = useTransition();
  const [error, setError] = useState<Error | null>(null);

  // A form's `action` would empty its fields, whatever came of it.
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (busy) return;
    const form = new FormData(event.currentTarget);
    setError(null);
    start(async () => {
      await onSubmit((name) => String(form.get(name) ?? "").trim()).catch(setError);
    });
  }

  return (
    <form onSubmit={submit} className="mt-1 space-y-4">
      {children}
      {error && <Alert>{error.message}</Alert>}
      <div className="flex justify-end gap-2 pt-1">
        <DialogClose asChild>
          <Button variant="outline">Cancel</Button>
        </DialogClose>
        <Button
          variant={destructive ? "destructive" : "default"}
          disabled={!ready}
          aria-busy={busy}
          className="aria-busy:opacity-50"
        >
          {verb}
        </Button>
      </div>
    </form>
  );
}
