import { useTransition } from "react";
import { toast } from "sonner";

/** What a button does: it knows when it is busy, and a failure is shown as a toast. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>) {
  const [busy, start] = useTransition();
  const act = (...args: Args) =>
    start(async () => {
      await work(...args).catch((error: Error) => toast.error(error.message));
    });
  return [act, busy] as const;
}
