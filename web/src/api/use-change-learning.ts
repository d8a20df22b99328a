import { useSession } from "@/session/session";

import { useRefresh } from "./queries";
import type { LearningChange } from "./types";

/** Gives a function that changes the user's learning settings. Runs may be deleted by it. */
export function useChangeLearning() {
  const { api } = useSession();
  const refresh = useRefresh("learning", "runs", "account", "insights");
  return (body: LearningChange) => api.PATCH("/api/v1/learning", { body }).then(refresh);
}
