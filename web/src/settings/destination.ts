import type { ModelInUse } from "@/api/types";

/** Ends a sentence that begins with "Text". */
export function destination(...models: ModelInUse[]) {
  const hosts = new Set(models.flatMap(({ host }) => host ?? []));
  return hosts.size ? `is sent to ${[...hosts].join(" and ")}` : "stays on this machine";
}
