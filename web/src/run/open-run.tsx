import { useRouter } from "next/navigation";
import type { ComponentProps } from "react";

import { bodyOf, ofRun } from "@/api/client";
import { conversationHref } from "@/chat/address";
import { Button } from "@/components/ui/button";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

/** Goes to a run of which only the id is known. Its address needs its conversation too. */
export function OpenRun({ id, ...props }: { id: string } & ComponentProps<typeof Button>) {
  const { api } = useSession();
  const router = useRouter();
  const [open] = useAction(async () => {
    const run = await bodyOf(api.GET("/api/v1/runs/{run_id}", ofRun(id)));
    router.push(conversationHref(run.conversation_id, run.id));
  });
  return <Button variant="ghost" size="sm" onClick={() => open()} {...props} />;
}
