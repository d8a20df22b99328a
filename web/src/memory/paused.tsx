import { CirclePause } from "lucide-react";

import { useLearning } from "@/api/queries";
import { useChangeLearning } from "@/api/use-change-learning";
import { Alert } from "@/components/ui/alert";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { useAction } from "@/lib/use-action";

export const WHILE_PAUSED = "Runs still recall what is known, but nothing is learned or counted.";

export const useIsPaused = () => useLearning().data?.paused ?? false;

export function PausedBadge() {
  return useIsPaused() && <Badge tone="warning">Paused</Badge>;
}

export function PausedNotice() {
  const [change] = useAction(useChangeLearning());
  if (!useIsPaused()) return null;
  return (
    <Alert role="status" tone="warning" className="flex flex-wrap items-center gap-x-3 gap-y-2">
      <CirclePause className="max-sm:hidden" />
      <p className="flex-1 basis-64">
        <strong className="font-semibold">Learning is paused.</strong> {WHILE_PAUSED}
      </p>
      <Button variant="outline" size="sm" onClick={() => change({ paused: false })}>
        Resume learning
      </Button>
    </Alert>
  );
}
