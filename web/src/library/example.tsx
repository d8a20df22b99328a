import { BookOpen } from "lucide-react";

import { useRefresh } from "@/api/queries";
import type { Source } from "@/api/types";
import { Button } from "@/components/ui/button";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

/** The example tasks make sense only where the files that they ask about are. */
export const hasExample = (sources: Source[]) =>
  sources.some(({ source }) => source.endsWith("northwind.md"));

export function AddExample() {
  const { api } = useSession();
  const refresh = useRefresh("sources", "library");
  const [add, adding] = useAction(() => api.POST("/api/v1/sources/example").then(refresh));
  return (
    <Button disabled={adding} onClick={() => add()}>
      <BookOpen /> Add the example library
    </Button>
  );
}
