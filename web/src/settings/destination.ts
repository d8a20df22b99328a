import type { ModelInUse } from "@/api/types";
import { useSession } from "@/session/session";

/** What to call the place where planlearn runs. */
export const useHere = () => (useSession().team ? "your team’s server" : "this machine");

/** Gives a function that ends a sentence that begins with "Text". */
export function useDestination() {
  const here = useHere();
  return (...models: ModelInUse[]) => {
    const hosts = new Set(models.flatMap(({ host }) => host ?? []));
    return hosts.size ? `is sent to ${[...hosts].join(" and ")}` : `stays on ${here}`;
  };
}
