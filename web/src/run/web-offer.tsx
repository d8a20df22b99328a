import { Globe } from "lucide-react";

import { Button } from "@/components/ui/button";
import { useHere } from "@/settings/destination";

export function WebOffer({ onAccept }: { onAccept: () => void }) {
  const here = useHere();
  return (
    <p className="flex flex-wrap items-center gap-x-3 gap-y-2 text-muted-foreground">
      <Button onClick={onAccept}>
        <Globe /> Look on the web
      </Button>
      Search queries will leave {here}, for this task only.
    </p>
  );
}
