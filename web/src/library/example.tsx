import { BookOpen, Table2 } from "lucide-react";
import { useRouter } from "next/navigation";

import { bodyOf } from "@/api/client";
import { useRefresh } from "@/api/queries";
import type { Source } from "@/api/types";
import { Button } from "@/components/ui/button";
import { gridHref } from "@/grids/types";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

/** The example tasks make sense only where the files that they ask about are. */
export const hasExample = (sources: Source[]) =>
  sources.some(({ source }) => source.endsWith("northwind.md"));

export function TryExampleGrid() {
  const { api } = useSession();
  const router = useRouter();
  const refresh = useRefresh("grids", "sources", "library");
  const [open, opening] = useAction(async () => {
    const grid = await bodyOf(api.POST("/api/v1/grids/example"));
    router.push(gridHref(grid.id));
    await refresh();
  });
  return (
    <Button disabled={opening} onClick={() => open()}>
      <Table2 /> Try the example grid
    </Button>
  );
}

export function AddExample() {
  const { api } = useSession();
  const refresh = useRefresh("sources", "library");
  const [add, adding] = useAction(() => api.POST("/api/v1/sources/example").then(refresh));
  return (
    <Button variant="outline" disabled={adding} onClick={() => add()}>
      <BookOpen /> Add the example library
    </Button>
  );
}
