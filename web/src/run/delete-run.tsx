import { useRouter, useSearchParams } from "next/navigation";
import { toast } from "sonner";
import { useSWRConfig } from "swr";

import { ofRun } from "@/api/client";
import { useRefresh } from "@/api/queries";
import type { Run } from "@/api/types";
import { ConfirmRemoval } from "@/components/confirm-removal";
import { useSession } from "@/session/session";

export function DeleteRun({ run }: { run: Run }) {
  const { api } = useSession();
  const { mutate } = useSWRConfig();
  const router = useRouter();
  const isShown = useSearchParams().get("c") === run.conversation_id;
  const refreshOthers = useRefresh("runs", "account", "memories", "insights");

  async function remove() {
    await api.DELETE("/api/v1/runs/{run_id}", ofRun(run.id));
    const left = await mutate<Run[]>(
      ["conversation", run.conversation_id],
      (runs) => runs?.filter(({ id }) => id !== run.id),
      { revalidate: false },
    );
    if (isShown && !left?.length) router.replace("/");
    toast.success("The run is deleted.");
    await refreshOthers();
  }

  return (
    <ConfirmRemoval
      verb="Delete"
      name={run.task}
      consequence="Its answer, plan and quotes go for good. What it taught stays in Memory."
      onConfirm={remove}
    />
  );
}
