import { type FormEvent, useEffect, useRef, useState } from "react";
import useSWR from "swr";

import { bodyOf } from "@/api/client";
import { MAX_TASK_CHARS } from "@/api/limits";
import { Field } from "@/components/field";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { useSession } from "@/session/session";

import type { Cell, Question } from "../types";
import type { Said } from "./use-review";

const SHORT_CHARS = 120;

interface Props {
  gridId: string;
  question: Question;
  cell: Cell;
  /** What was selected in the document. */
  quote: string;
  busy: boolean;
  onSave: (said: Said) => void;
  onCancel: () => void;
}

export function CorrectionForm({ gridId, question, cell, quote, busy, onSave, onCancel }: Props) {
  const { user } = useSession();
  const offered = useOffered(gridId, question, quote);
  const [typed, setTyped] = useState<string | null>(null);
  const isChosen = question.type === "yes_no" || question.type === "choice";
  const text = typed ?? (isChosen ? undefined : offered[0]) ?? cell.text ?? "";
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), [quote]);

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const note = String(new FormData(event.currentTarget).get("note")).trim();
    onSave({ text: text.trim() || null, note: note || undefined, quotes: quote ? [quote] : [] });
  }

  return (
    <form onSubmit={submit} className="space-y-3">
      <Field label="The right answer" hint="Leave it empty if the sources do not state it.">
        {(control) => (
          <Input
            {...control}
            ref={input}
            value={text}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setTyped(target.value)}
            maxLength={MAX_TASK_CHARS}
          />
        )}
      </Field>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {offered.map((value) => (
          <Button
            key={value}
            type="button"
            size="sm"
            variant={value === text ? "chosen" : "outline"}
            onClick={() => setTyped(value)}
            className="max-w-full"
          >
            <span className="truncate">{value}</span>
          </Button>
        ))}
      </div>
      {quote ? (
        <q className="line-clamp-4 font-serif text-base leading-snug">{quote}</q>
      ) : (
        <p className="text-xs text-muted-foreground">
          Select text in the document to make it the quote.
        </p>
      )}
      <Field label="Why" optional>
        {(control) => (
          <Input
            {...control}
            name="note"
            defaultValue={cell.confirmed_by === user ? cell.review_note : ""}
            maxLength={MAX_TASK_CHARS}
          />
        )}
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

function useOffered(grid_id: string, { id, type, choices }: Question, quote: string) {
  const { api } = useSession();
  const asked = { params: { path: { grid_id, column: id } }, body: { quote } };
  const { data: values = [] } = useSWR(quote ? ["search", "values", id, quote] : null, () =>
    bodyOf(api.POST("/api/v1/grids/{grid_id}/columns/{column}/values", asked)),
  );
  if (type === "yes_no") return ["yes", "no"];
  if (type === "choice") return choices;
  return values.length || quote.length > SHORT_CHARS
    ? values
    : [quote.replace(/\s+/g, " ")].filter(Boolean);
}
