import { ArrowDown, ArrowUp, Plus, Sparkles, X } from "lucide-react";
import { useState } from "react";

import { bodyOf } from "@/api/client";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { TYPES } from "../cells";
import type { Question } from "../types";
import { usePlaybooks } from "../use-sheet";
import { type Draft, draftOf, isBlank } from "./drafts";

const COLUMNS_NAMED = 8;

interface Props {
  /** Those that a table's rows came with. None for a folder's. */
  named: string[];
  drafts: Draft[];
  onChange: (change: (drafts: Draft[]) => Draft[]) => void;
}

export function ColumnsField({ named, drafts, onChange }: Props) {
  const slots = named.slice(0, COLUMNS_NAMED).map((column) => `{${column}}`);
  const add = (questions: Question[]) =>
    onChange((old) => [...old.filter((one) => !isBlank(one)), ...questions.map(draftOf)]);

  return (
    <fieldset className="min-w-0 space-y-3">
      <legend className="font-medium">Columns</legend>
      <Starts column={named[0]} onAdd={add} />
      {drafts.map((draft, place) => (
        <Column
          key={draft.key}
          {...{ draft, place, count: drafts.length }}
          example={`What is the annual fee${slots[0] ? ` for ${slots[0]}` : ""}?`}
          onEdit={(edit) => onChange((old) => old.with(place, { ...draft, ...edit }))}
          onMove={(by) =>
            onChange((old) => old.toSpliced(place, 1).toSpliced(place + by, 0, draft))
          }
          onRetire={() => onChange((old) => old.toSpliced(place, 1))}
        />
      ))}
      <div className="flex flex-wrap items-center gap-3">
        <Button
          type="button"
          variant="outline"
          size="sm"
          onClick={() => onChange((old) => [...old, draftOf()])}
        >
          <Plus /> Add a column
        </Button>
        <p className="text-xs text-muted-foreground">
          {slots.length > 0 && `A question names ${slots.join(", ")}. `}
          {"A formula begins with =, as in = [rent] / [flats] or = {Rent} / {Flats} as 0.00."}
        </p>
      </div>
    </fieldset>
  );
}

function Starts({ column, onAdd }: { column?: string; onAdd: (questions: Question[]) => void }) {
  const { api } = useSession();
  const { data: playbooks = [] } = usePlaybooks();
  const [description, describe] = useState("");
  const [propose, busy] = useAction(async () =>
    onAdd(await bodyOf(api.POST("/api/v1/grids/proposals", { body: { description, column } }))),
  );
  return (
    <div className="flex flex-wrap gap-2">
      <Input
        aria-label="Describe the review"
        placeholder="Describe the review in a sentence"
        value={description}
        onChange={(event) => describe(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          if (description.trim()) propose();
        }}
        className="min-w-48 flex-1"
      />
      <Button
        type="button"
        variant="outline"
        disabled={busy || !description.trim()}
        onClick={() => propose()}
        className="h-10"
      >
        <Sparkles /> {busy ? "Thinking…" : "Propose columns"}
      </Button>
      {playbooks.length > 0 && (
        <Select
          aria-label="Add a playbook’s columns"
          value=""
          onChange={({ target }) =>
            onAdd(playbooks.find(({ id }) => id === target.value)?.questions ?? [])
          }
        >
          <option value="">From a playbook…</option>
          {playbooks.map(({ id, name, shared_by }) => (
            <option key={id} value={id}>
              {shared_by ? `${name}, from ${shared_by}` : name}
            </option>
          ))}
        </Select>
      )}
    </div>
  );
}

interface ColumnProps {
  draft: Draft;
  place: number;
  count: number;
  example: string;
  onEdit: (edit: Partial<Draft>) => void;
  onMove: (by: number) => void;
  onRetire: () => void;
}

function Column({ draft, place, count, example, onEdit, onMove, onRetire }: ColumnProps) {
  const field = (
    name: "heading" | "text" | "choices" | "guideline" | "years",
    label: string,
    hint = label,
  ) => (
    <Input
      aria-label={label}
      placeholder={hint}
      value={draft[name]}
      onChange={({ target }) => onEdit({ [name]: target.value })}
    />
  );
  const actions = [
    { label: "Move up", icon: ArrowUp, act: () => onMove(-1), disabled: place === 0 },
    { label: "Move down", icon: ArrowDown, act: () => onMove(1), disabled: place === count - 1 },
    { label: "Retire", icon: X, act: onRetire, disabled: count === 1 },
  ];
  return (
    <div
      role="group"
      aria-label={`Column ${place + 1}`}
      className="space-y-2 rounded-xl border p-3"
    >
      <div className="grid grid-cols-2 gap-2 sm:grid-cols-[1fr_11rem_auto]">
        {field("heading", "Heading")}
        <Select
          aria-label="Type"
          value={draft.type}
          onChange={({ target }) => onEdit({ type: target.value as Draft["type"] })}
        >
          <option value="">Infer the type</option>
          {Object.entries(TYPES).map(([type, label]) => (
            <option key={type} value={type}>
              {label}
            </option>
          ))}
        </Select>
        <div className="flex max-sm:order-first max-sm:col-span-2 max-sm:justify-end">
          {actions.map(({ label, icon: Icon, act, disabled }) => (
            <Button
              key={label}
              type="button"
              variant="ghost"
              size="icon"
              aria-label={label}
              title={label}
              disabled={disabled}
              onClick={act}
            >
              <Icon />
            </Button>
          ))}
        </div>
      </div>
      {field("text", "Question", example)}
      {draft.type === "choice" && field("choices", "Choices", "Low; Medium; High")}
      {draft.text.includes("{year}") &&
        field("years", "Years", "2021-2023, for a column each (optional)")}
      {field("guideline", "Guideline", "What counts as an answer (optional)")}
    </div>
  );
}
