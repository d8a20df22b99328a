import { Plus } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";

import { bodyOf } from "@/api/client";
import { MAX_MEMORY_CHARS } from "@/api/limits";
import { useRefresh } from "@/api/queries";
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
import { Select } from "@/components/ui/select";
import { useSession } from "@/session/session";

import { daysIn, ExpiryField } from "./expiry-field";
import { KINDS } from "./kinds";

/** A pattern has steps, which only a run can give it. */
const TOLD = ["fact", "preference", "lesson"] as const;

export function AddMemory({ onAdded }: { onAdded: () => void }) {
  const { api } = useSession();
  const refresh = useRefresh("memories");
  const [open, setOpen] = useState(false);

  async function add(valueOf: (name: string) => string) {
    const kind = TOLD.find((kind) => kind === valueOf("kind"));
    const body = { text: valueOf("text"), kind, ttl_days: daysIn(valueOf("days")) };
    const memory = await bodyOf(api.POST("/api/v1/memories", { body }));
    setOpen(false);
    toast.success(`Remembered as a ${memory.kind}.`, { description: memory.notice });
    onAdded();
    await refresh();
  }

  return (
    <Dialog open={open} onOpenChange={setOpen}>
      <DialogTrigger asChild>
        <Button>
          <Plus /> Add a memory
        </Button>
      </DialogTrigger>
      <DialogContent>
        <DialogTitle>Add a memory</DialogTitle>
        <DialogDescription>
          Later runs recall it where it fits. It takes the place of one that it contradicts.
        </DialogDescription>
        <DialogForm verb="Remember" onSubmit={add}>
          <Field label="What to remember">
            {(control) => (
              <Textarea
                name="text"
                required
                maxLength={MAX_MEMORY_CHARS}
                placeholder="Always cover security."
                {...control}
              />
            )}
          </Field>
          <div className="flex gap-4 max-sm:flex-col">
            <Field label="Kind">
              {(control) => (
                <Select name="kind" {...control}>
                  <option value="">Let the model decide</option>
                  {TOLD.map((kind) => (
                    <option key={kind} value={kind}>
                      {KINDS[kind].label}
                    </option>
                  ))}
                </Select>
              )}
            </Field>
            <ExpiryField />
          </div>
        </DialogForm>
      </DialogContent>
    </Dialog>
  );
}
