import { Download, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { toast } from "sonner";

import { bodyOf } from "@/api/client";
import { useRefresh } from "@/api/queries";
import type { Conflict } from "@/api/types";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { counted, number } from "@/lib/format";
import { save } from "@/lib/save";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

export function ExportMemory() {
  const { api } = useSession();
  const [download, busy] = useAction(async () => {
    const lines = await bodyOf(api.GET("/api/v1/memories/export", { parseAs: "blob" }));
    // The client gives no body for an empty reply.
    if (lines?.size) save(lines, "planlearn-memory.jsonl");
    else toast("There is no memory to export yet.");
  });
  return (
    <Button variant="outline" disabled={busy} onClick={() => download()}>
      <Download /> Export
    </Button>
  );
}

export function ImportMemory() {
  const { api } = useSession();
  const refresh = useRefresh("memories");
  const picker = useRef<HTMLInputElement>(null);
  const [conflicts, setConflicts] = useState<Conflict[]>([]);
  const [bringIn, busy] = useAction(async (file: File) => {
    const form = new FormData();
    form.append("file", file);
    const request = { body: { file: file.name }, bodySerializer: () => form };
    const {
      added = 0,
      known,
      conflicts = [],
    } = await bodyOf(api.POST("/api/v1/memories/import", request));
    const skipped = known ? ` You already had ${number(known)}.` : "";
    toast.success(`Imported ${counted(added, "memory", "memories")}.${skipped}`);
    setConflicts(conflicts);
    await refresh();
  });
  return (
    <>
      <Button variant="outline" disabled={busy} onClick={() => picker.current?.click()}>
        <Upload /> {busy ? "Importing…" : "Import"}
      </Button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) bringIn(target.files[0]);
          target.value = ""; // So that the same file can be picked again.
        }}
      />
      <Dialog open={conflicts.length > 0} onOpenChange={() => setConflicts([])}>
        <DialogContent>
          <DialogTitle>These may disagree</DialogTitle>
          <DialogDescription>
            Both of each pair are kept. Forget any that no longer holds.
          </DialogDescription>
          <ul className="divide-y wrap-anywhere">
            {conflicts.map(({ imported, yours }, index) => (
              <li key={index} className="py-2">
                <p>Imported: “{imported}”</p>
                <p>Yours: “{yours}”</p>
              </li>
            ))}
          </ul>
        </DialogContent>
      </Dialog>
    </>
  );
}
