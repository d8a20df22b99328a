import { ListChecks } from "lucide-react";

import { Button } from "@/components/ui/button";
import { useStored } from "@/lib/use-stored";
import { useSession } from "@/session/session";

/** Whether this user's next task waits for its plan to be approved. */
export function useReview() {
  const { user } = useSession();
  const [chosen, store] = useStored("localStorage", `planlearn.review.${user}`);
  return [chosen === "on", (on: boolean) => store(on ? "on" : "off")] as const;
}

export function ReviewSwitch() {
  const [on, turn] = useReview();
  return (
    <Button
      role="switch"
      aria-checked={on}
      title="Approve, edit or reject each plan before it runs"
      variant="ghost"
      size="sm"
      className={on ? "bg-primary-soft text-primary" : ""}
      onClick={() => turn(!on)}
    >
      <ListChecks /> <span className="max-sm:sr-only">Review</span>
    </Button>
  );
}
