import { useState } from "react";
import { toast } from "sonner";

import { useChangeLearning } from "@/api/use-change-learning";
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
import { Select } from "@/components/ui/select";
import { counted } from "@/lib/format";

const DAYS = [7, 30, 90, 365];

const howLong = (days: number | null) =>
  days ? `for ${counted(days, "day")}` : "until you delete them";

/** How long runs are kept. It is changed in a dialog, because a change deletes at once. */
export function Retention({ days }: { days: number | null }) {
  const change = useChangeLearning();
  const [open, setOpen] = useState(false);
  // The command line can set any number of days.
  const choices = [...new Set([...DAYS, ...(days ? [days] : [])])].sort((a, b) => a - b);

  async function keep(valueOf: (name: string) => string) {
    const keep_runs_days = Number(valueOf("days")) || null;
    await change({ keep_runs_days });
    setOpen(false);
    toast.success(`Runs are now kept ${howLong(keep_runs_days)}.`);
  }

  return (
    <div className="flex items-center justify-between gap-4">
      <div>
        <p className="font-medium">Runs are kept {howLong(days)}</p>
        <p className="text-xs leading-relaxed text-muted-foreground">
          What a run taught stays in Memory after the run has gone.
        </p>
      </div>
      <Dialog open={open} onOpenChange={setOpen}>
        <DialogTrigger asChild>
          <Button variant="outline" aria-label="Change how long runs are kept">
            Change
          </Button>
        </DialogTrigger>
        <DialogContent>
          <DialogTitle>How long are runs kept?</DialogTitle>
          <DialogDescription>
            Older runs are deleted as soon as you save, and leave your learning curve. That cannot
            be undone.
          </DialogDescription>
          <DialogForm verb="Save" onSubmit={keep}>
            <Field label="Keep runs">
              {(control) => (
                <Select name="days" defaultValue={days ?? ""} {...control}>
                  {[null, ...choices].map((choice) => (
                    <option key={choice} value={choice ?? ""}>
                      {howLong(choice)}
                    </option>
                  ))}
                </Select>
              )}
            </Field>
          </DialogForm>
        </DialogContent>
      </Dialog>
    </div>
  );
}
