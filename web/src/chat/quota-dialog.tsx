import type { RefObject } from "react";

import { Dialog, DialogContent, DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { KeyForm } from "@/settings/key-form";

interface Props {
  reason: string;
  onKey: (key: string) => void;
  onDismiss: () => void;
  returnFocusTo: RefObject<HTMLElement | null>;
}

export function QuotaDialog({ reason, onKey, onDismiss, returnFocusTo }: Props) {
  return (
    <Dialog open onOpenChange={onDismiss}>
      <DialogContent onCloseAutoFocus={() => returnFocusTo.current?.focus()}>
        <DialogTitle>Go on with your own key</DialogTitle>
        <DialogDescription>{reason}</DialogDescription>
        <KeyForm action="Save and send" onKey={onKey} />
      </DialogContent>
    </Dialog>
  );
}
