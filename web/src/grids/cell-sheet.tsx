import { Check, Pencil, Undo2 } from "lucide-react";
import Link from "next/link";
import { useState } from "react";

import { CitationCard } from "@/answer/citation";
import { place } from "@/answer/place";
import { useRefresh, useRun } from "@/api/queries";
import { conversationHref } from "@/chat/address";
import { Alert } from "@/components/ui/alert";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { counted, pagesRead, percent } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { hasChanged, isSettled, shown } from "./cells";
import { CorrectionForm } from "./correction-form";
import { type Cell, ofCell, type Sheet } from "./types";

interface Props {
  sheet: Sheet;
  cell: Cell;
  onClose: () => void;
  onRedo: () => void;
}

export function CellSheet({ sheet, cell, onClose, onRedo }: Props) {
  const [opener] = useState(() => document.activeElement as HTMLElement);
  const notes = `${cell.note} ${cell.why_no_value}`.trim();
  return (
    <Dialog open onOpenChange={onClose}>
      <DialogContent place="right" onCloseAutoFocus={() => opener.focus()}>
        <div className="space-y-1 border-b px-6 py-5">
          <DialogDescription>{cell.task}</DialogDescription>
          <DialogTitle className="line-clamp-6">{shown(cell)}</DialogTitle>
          {cell.confirmed && <Badge tone="success">You confirmed this</Badge>}
        </div>
        <div className="flex-1 space-y-4 overflow-y-auto p-6">
          {hasChanged(cell) && <Alert tone="warning">It has changed from: {cell.previous}</Alert>}
          {cell.outdated && (
            <Alert tone="warning">Its sources have changed since you confirmed it.</Alert>
          )}
          {cell.set_aside && (
            <Alert tone="warning">{cell.set_aside}. It comes back with that question.</Alert>
          )}
          {cell.reason && <p className="leading-relaxed">{cell.reason}</p>}
          {notes && <p className="leading-relaxed text-muted-foreground">{notes}</p>}
          <Evidence cell={cell} />
          {!cell.confirmed && cell.read && cell.confidence !== null && (
            <p className="text-muted-foreground">
              Read: {pagesRead(cell.read).toLowerCase()} · Confidence: {percent(cell.confidence)}
            </p>
          )}
          <Verdict sheet={sheet} cell={cell} onClose={onClose} onRedo={onRedo} />
        </div>
      </DialogContent>
    </Dialog>
  );
}

/** The run can open a quote in its source. A correction's quote, or a deleted run's, stands alone. */
function Evidence({ cell }: { cell: Cell }) {
  const { data: run } = useRun(cell.run_id);
  return (
    <>
      <ul aria-label="Evidence" className="space-y-2 empty:hidden">
        {cell.evidence.map((quote, index) => {
          const cited = run?.citations.find(
            (citation) => citation.quote === quote.quote && citation.source === quote.source,
          );
          return (
            <li key={index}>
              {run && cited ? (
                <CitationCard runId={run.id} citation={cited} />
              ) : (
                <div className="space-y-1.5 rounded-xl border p-3">
                  <p className="text-xs text-muted-foreground">{place(quote)}</p>
                  <q className="font-serif text-base leading-snug">{quote.quote}</q>
                </div>
              )}
            </li>
          );
        })}
      </ul>
      {run && (
        <Link
          href={conversationHref(run.conversation_id)}
          className="block w-fit font-medium text-primary underline"
        >
          See its run
        </Link>
      )}
    </>
  );
}

function Verdict({ sheet, cell, onClose, onRedo }: Props) {
  const { api } = useSession();
  const refresh = useRefresh("grids", "memories");
  const [step, setStep] = useState<"judge" | "correct" | "offer">("judge");
  const path = "/api/v1/grids/{grid_id}/cells/{row}/{column}";
  const others = sheet.lines.filter(({ cells }) => !cells[cell.column]?.confirmed).length;

  async function confirm(text: string | null, note?: string) {
    await api.PUT(path, { ...ofCell(sheet.id, cell), body: { text, note } });
    await refresh();
    setStep(text === cell.text && !note ? "judge" : "offer");
  }
  const [agree, agreeing] = useAction(() => confirm(cell.text));
  const [release, releasing] = useAction(() =>
    api.DELETE(path, ofCell(sheet.id, cell)).then(refresh),
  );

  if (step === "correct")
    return <CorrectionForm cell={cell} onSave={confirm} onCancel={() => setStep("judge")} />;
  if (step === "offer" && others > 0)
    return (
      <div role="status" className="space-y-3 rounded-xl bg-memory-soft p-4">
        <p className="leading-relaxed">
          Redo the {counted(others, "other cell")} of “{sheet.questions[cell.column]?.heading}” with
          this correction? Those that you confirmed stay as they are.
        </p>
        <div className="flex gap-2">
          <Button
            autoFocus
            disabled={sheet.status === "filling"}
            onClick={() => {
              onClose();
              onRedo();
            }}
          >
            {sheet.status === "filling" ? "Wait for this filling to end" : "Redo the column"}
          </Button>
          <Button variant="outline" onClick={onClose}>
            Not now
          </Button>
        </div>
      </div>
    );
  return (
    <div className="flex flex-wrap gap-2 border-t pt-4">
      {isSettled(cell) && (!cell.confirmed || cell.outdated) && (
        <Button disabled={agreeing} onClick={() => agree()}>
          <Check /> Confirm
        </Button>
      )}
      <Button variant="outline" onClick={() => setStep("correct")}>
        <Pencil /> Correct
      </Button>
      {cell.confirmed && (
        <Button variant="ghost" disabled={releasing} onClick={() => release()}>
          <Undo2 /> Take it back
        </Button>
      )}
    </div>
  );
}
