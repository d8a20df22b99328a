import { FileDown } from "lucide-react";

import type { Run } from "@/api/types";
import { Button } from "@/components/ui/button";
import { save } from "@/lib/save";

/** The file itself may be on a worker's disk, but the run has kept what was approved for it. */
export function WrittenFiles({ run }: { run: Run }) {
  const files = new Map(
    run.exchanges.flatMap(({ request, output }) =>
      request.kind === "call" && request.tool === "write_file" && output !== null
        ? [[String(request.arguments.name), String(request.arguments.content)] as const]
        : [],
    ),
  );
  if (files.size === 0) return null;
  return (
    <p className="flex flex-wrap gap-2">
      {[...files].map(([name, content]) => (
        <Button
          key={name}
          variant="outline"
          className="max-w-full"
          onClick={() => save(new Blob([content], { type: "application/octet-stream" }), name)}
        >
          <FileDown /> <span className="truncate">Download {name}</span>
        </Button>
      ))}
    </p>
  );
}
