import { Copy, Download, RotateCcw } from "lucide-react";
import { toast } from "sonner";

import { withQuotes } from "@/answer/place";
import { bodyOf } from "@/api/client";
import type { Run } from "@/api/types";
import { Button } from "@/components/ui/button";
import { save } from "@/lib/save";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { DeleteRun } from "./delete-run";
import { spending } from "./spending";
import { ranToTheEnd } from "./status";
import { Taught } from "./taught";
import { Verdict } from "./verdict";

const FORMATS = [
  ["md", "Markdown"],
  ["html", "HTML"],
] as const;

export function RunFooter({ run, onRetry }: { run: Run; onRetry?: () => void }) {
  const { api } = useSession();
  const [copy] = useAction(async () => {
    await navigator.clipboard.writeText(withQuotes(run));
    toast.success("Copied, with its quotes.");
  });
  const [download] = useAction(async (format: "md" | "html") => {
    const params = { path: { run_id: run.id }, query: { format } };
    const report = await bodyOf(
      api.GET("/api/v1/runs/{run_id}/report", { params, parseAs: "blob" }),
    );
    save(report, `planlearn-${run.id}.${format}`);
  });

  return (
    <footer className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
      <Taught run={run} />
      <div className="-ml-2.5 flex flex-wrap items-center gap-y-1">
        {run.answer && (
          <>
            <Button variant="ghost" size="sm" onClick={() => copy()}>
              <Copy /> Copy
            </Button>
            {FORMATS.map(([format, name]) => (
              <Button
                key={format}
                variant="ghost"
                size="sm"
                aria-label={`Download as ${name}`}
                onClick={() => download(format)}
              >
                <Download /> {name}
              </Button>
            ))}
          </>
        )}
        <Button variant="ghost" size="sm" disabled={!onRetry} onClick={onRetry}>
          <RotateCcw /> Retry
        </Button>
        {run.stage && ranToTheEnd(run) && <Verdict run={run} />}
        <DeleteRun run={run} />
      </div>
      {run.stage && (
        <p title={run.model} className="text-xs text-muted-foreground tabular-nums">
          {spending(run.usage)}
        </p>
      )}
    </footer>
  );
}
