import { Pencil } from "lucide-react";
import { useState } from "react";

import { ofMemory } from "@/api/client";
import { MAX_MEMORY_CHARS } from "@/api/limits";
import { useRefresh } from "@/api/queries";
import type { Memory } from "@/api/types";
import { DialogForm } from "@/components/dialog-form";
import { Field } from "@/components/field";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { Textarea } from "@/components/ui/input";
import { shorten } from "@/lib/format";
import { useSession } from "@/session/session";

import { daysIn, ExpiryField } from "./expiry-field";
import { guidelineOf } from "./record";
import { slotsIn, Wording } from "./wording";

export function EditMemory({ memory }: { memory: Memory }) {
  const { api } = useSession();
  const refresh = useRefresh("memories");
  const [open, setOpen] = useState(false);
  const slots = memory.pattern ? slotsIn(memory.text) : [];
  const keepSlots = slots.length > 0 && <Wording text={`Keep ${slots.join(" and ")} in it.`} />;

  async function change(valueOf: (name: string) => string) {
    const text = valueOf("text");
    const body = { text, ttl_days: daysIn(valueOf("days")) };
    await api.PATCH("/api/v1/memories/{memory_id}", { ...ofMemory(memory.id), body });
    setOpen(false);
    await refresh();
  }

  return (
    <Dialog open={open} onOpenChange={setOpen}>
      <DialogTrigger asChild>
        <Button
          variant="ghost"
          size="icon"
          aria-label={`Edit ${shorten(memory.text)}`}
          title="Edit"
        >
          <Pencil />
        </Button>
      </DialogTrigger>
      <DialogContent>
        <DialogTitle>Edit this {memory.kind}</DialogTitle>
        <DialogDescription>{whatEditingDoes(memory)}</DialogDescription>
        <DialogForm verb="Save" onSubmit={change}>
          <Field
            label={memory.pattern ? "Wording" : memory.teaching ? "Guideline" : "Text"}
            hint={keepSlots}
          >
            {(control) => (
              <Textarea
                name="text"
                required={!memory.teaching}
                maxLength={MAX_MEMORY_CHARS}
                defaultValue={memory.teaching ? guidelineOf(memory) : memory.text}
                {...control}
              />
            )}
          </Field>
          <ExpiryField current={memory.expires_at} />
        </DialogForm>
      </DialogContent>
    </Dialog>
  );
}

function whatEditingDoes({ pattern, teaching }: Memory) {
  if (teaching) return "Say what counts as an answer. No model changes your own words.";
  if (pattern) return "A task in the new wording is replayed, and the older wordings still fit.";
  return "The older text stays in its history.";
}
