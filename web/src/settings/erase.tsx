import { useState } from "react";
import { toast } from "sonner";
import { useSWRConfig } from "swr";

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
import { Input } from "@/components/ui/input";
import { useSession } from "@/session/session";

const WORD = "erase";

export function Erase() {
  const [open, setOpen] = useState(false);
  return (
    <div className="flex items-center justify-between gap-4">
      <div>
        <p className="font-medium">Erase everything</p>
        <p className="text-xs leading-relaxed text-muted-foreground">
          All memories, runs, grids and insights, and the library if you choose.
        </p>
      </div>
      <Dialog open={open} onOpenChange={setOpen}>
        <DialogTrigger asChild>
          <Button variant="outline" className="text-destructive">
            Erase…
          </Button>
        </DialogTrigger>
        <DialogContent role="alertdialog">
          <Confirmation onErased={() => setOpen(false)} />
        </DialogContent>
      </Dialog>
    </div>
  );
}

function Confirmation({ onErased }: { onErased: () => void }) {
  const { api, user } = useSession();
  const { mutate } = useSWRConfig();
  const [typed, setTyped] = useState("");

  async function erase(valueOf: (name: string) => string) {
    const library = Boolean(valueOf("library"));
    await api.DELETE("/api/v1/account/data", { params: { query: { library } } });
    onErased();
    toast.success(
      `Your ${library ? "memory, runs, grids and library" : "memory, runs and grids"} are erased.`,
    );
    // Emptied and not only read again, so that no view shows erased text while it loads.
    await mutate(() => true, undefined);
  }

  return (
    <>
      <DialogTitle>Erase everything?</DialogTitle>
      <DialogDescription>
        Every memory, run, insight and grid of “{user}” goes, with all that you confirmed or
        corrected in your grids, from the server’s disk too. In grids that are shared with you, your
        answers stay, without your name or notes, and teach nothing. That cannot be undone. To keep
        a copy, first export your memory and download your grids.
      </DialogDescription>
      <DialogForm
        verb="Erase everything"
        destructive
        ready={typed.trim().toLowerCase() === WORD}
        onSubmit={erase}
      >
        <label className="flex items-center gap-2.5">
          <input type="checkbox" name="library" className="size-4 accent-destructive" />
          Also erase the library
        </label>
        <Field label={`Type “${WORD}” to confirm`}>
          {(control) => (
            <Input
              autoComplete="off"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              {...control}
            />
          )}
        </Field>
      </DialogForm>
    </>
  );
}
