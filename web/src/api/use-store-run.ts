import { useSWRConfig } from "swr";

import { useRefresh } from "./queries";
import type { Run } from "./types";

/** Gives a function that puts the latest state of a run into its conversation. */
export function useStoreRun() {
  const { mutate } = useSWRConfig();
  const refreshOthers = useRefresh("runs", "account", "memories");
  return (run: Run) => {
    void mutate<Run[]>(
      ["conversation", run.conversation_id],
      (runs = []) =>
        runs.some(({ id }) => id === run.id)
          ? runs.map((other) => (other.id === run.id ? run : other))
          : [...runs, run],
      { revalidate: false },
    );
    if (run.status !== "running") void refreshOthers();
  };
}
