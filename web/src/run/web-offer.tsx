import { Globe } from "lucide-react";

import { Button } from "@/components/ui/button";

export function WebOffer({ onAccept }: { onAccept: () => void }) {
  return (
    <p className="flex flex-wrap items-center gap-x-3 gap-y-2 text-muted-foreground">
      <Button onClick={onAccept}>
        <Globe /> Look on the web
      </Button>
      Search queries will leave this machine, for this task only.
    </p>
  );
}
