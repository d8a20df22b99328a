import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";

import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";

type Props = Pick<ComponentProps<typeof Button>, "disabled" | "variant" | "size"> & {
  icon: LucideIcon;
  opener: string;
  title: string;
  about: string;
  children: (close: () => void) => ReactNode;
};

/** A dialog that is typed in, and so stays open when a click falls beside it. */
export function Editor({ icon: Icon, opener, title, about, children, ...button }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <Dialog open={open} onOpenChange={setOpen}>
      <DialogTrigger asChild>
        <Button variant="ghost" size="sm" {...button}>
          <Icon /> {opener}
        </Button>
      </DialogTrigger>
      <DialogContent className="max-w-2xl" onInteractOutside={(event) => event.preventDefault()}>
        <DialogTitle>{title}</DialogTitle>
        <DialogDescription>{about}</DialogDescription>
        {children(() => setOpen(false))}
      </DialogContent>
    </Dialog>
  );
}
