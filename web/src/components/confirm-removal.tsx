import { Trash2 } from "lucide-react";

import { shorten } from "@/lib/format";
import { useAction } from "@/lib/use-action";

import { Button } from "./ui/button";
import {
  Dialog,
  DialogClose,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "./ui/dialog";

interface Props {
  verb: string;
  name: string;
  consequence: string;
  onConfirm: () => Promise<unknown>;
}

/** A bin button that asks first. */
export function ConfirmRemoval({ verb, name, consequence, onConfirm }: Props) {
  const [confirm, busy] = useAction(onConfirm);
  return (
    <Dialog>
      <DialogTrigger asChild>
        <Button
          variant="ghost"
          size="icon"
          aria-label={`${verb} ${shorten(name)}`}
          title={verb}
          disabled={busy}
        >
          <Trash2 />
        </Button>
      </DialogTrigger>
      <DialogContent role="alertdialog">
        <DialogTitle>
          {verb} “{shorten(name)}”?
        </DialogTitle>
        <DialogDescription>{consequence}</DialogDescription>
        <div className="mt-2 flex justify-end gap-2">
          <DialogClose asChild>
            <Button variant="outline">Keep it</Button>
          </DialogClose>
          <DialogClose asChild>
            <Button variant="destructive" onClick={() => confirm()}>
              {verb}
            </Button>
          </DialogClose>
        </div>
      </DialogContent>
    </Dialog>
  );
}
