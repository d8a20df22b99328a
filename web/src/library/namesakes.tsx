import type { Sending, Terms } from "@/api/upload";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { counted } from "@/lib/format";

import type { Waiting } from "./use-upload";

interface Props {
  files: Waiting[];
  busy: boolean;
  error?: string;
  onDecide: (files: Sending[], terms: Terms) => void;
  onLeave: () => void;
}

/** Asks of each file whether it is a new version of a source, or another document. */
export function Namesakes({ files, busy, error, onDecide, onLeave }: Props) {
  const keep = (some: Sending[]) => onDecide(some, { sameName: "keep" });
  const replace = (some: Sending[]) => onDecide(some, { sameName: "replace" });
  const plain = files.flatMap(({ file, namesakes: [name, ...more] }) =>
    name && !more.length ? { name, file } : [],
  );

  return (
    <Dialog open onOpenChange={() => busy || onLeave()}>
      <DialogContent role="alertdialog" onInteractOutside={(event) => event.preventDefault()}>
        <DialogTitle>Replace, or keep both?</DialogTitle>
        <DialogDescription>
          {files.length > 1 ? `${counted(files.length, "file")} have` : "This file has"} the name of
          a source, and other contents. Replace the source only with a new version of it.
        </DialogDescription>
        {error && <Alert>{error}</Alert>}
        <fieldset disabled={busy} className="min-w-0 space-y-3">
          {files.length > 1 && (
            <div className="flex flex-wrap gap-2">
              <Button onClick={() => keep(files)}>Keep all</Button>
              {plain.length === files.length && (
                <Button variant="outline" onClick={() => replace(plain)}>
                  Replace all
                </Button>
              )}
            </div>
          )}
          <ul className="divide-y">
            {files.map(({ name, file, namesakes }, index) => (
              <li key={index} className="space-y-2 py-3">
                <p className="font-medium wrap-anywhere">{name}</p>
                <div className="flex flex-wrap gap-2">
                  <Button variant="outline" size="sm" onClick={() => keep([{ name, file }])}>
                    Keep both
                  </Button>
                  {namesakes.map((source) => (
                    <Button
                      key={source}
                      variant="outline"
                      size="sm"
                      title={source}
                      className="max-w-full"
                      onClick={() => replace([{ name: source, file }])}
                    >
                      <span className="truncate">Replace {source}</span>
                    </Button>
                  ))}
                </div>
              </li>
            ))}
          </ul>
        </fieldset>
      </DialogContent>
    </Dialog>
  );
}
