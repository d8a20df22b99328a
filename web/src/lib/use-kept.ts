import { useMemo } from "react";

import { useSession } from "@/session/session";

import { useStored } from "./use-stored";

/** State that outlives a reload, and goes with its tab. Null until it is set. */
export function useKept<Value>(name: string) {
  const { user } = useSession();
  const [stored, store] = useStored("sessionStorage", `planlearn.${name}.${user}`);
  const value = useMemo(() => (stored ? (JSON.parse(stored) as Value) : null), [stored]);
  return [
    value,
    (next: Value | null) => store(next === null ? null : JSON.stringify(next)),
  ] as const;
}
