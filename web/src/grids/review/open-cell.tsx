import { type KeyboardEvent, useEffect, useRef, useState } from "react";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";
import { Viewer } from "@/viewer/viewer";

import { isOpen, isSettled, nameOf, shown } from "../cells";
import type { Cell, Line, Sheet } from "../types";
import { AboutCell } from "./about-cell";
import { CorrectionForm } from "./correction-form";
import { usePassages } from "./use-passages";
import { type Said, type Undo, useReview } from "./use-review";

interface Props {
  sheet: Sheet;
  line: Line;
  cell: Cell;
  progress: string | null;
  onDone: (undo?: Undo) => void;
  onUndo?: Undo;
}

/** A cell beside its document, with a key for all that can be done to it. */
export function OpenCell({ sheet, line, cell, progress, onDone, onUndo }: Props) {
  const { user } = useSession();
  const mayReview = sheet.role !== "view";
  const review = useReview(sheet.id);
  const desk = useRef<HTMLDivElement>(null);
  const passages = usePassages(sheet.id, cell);
  // The viewer stays from cell to cell, so these say which cell they are of.
  const id = cell.row_id + cell.column_id;
  const [state, setState] = useState({ id, turn: 0, picked: null as string | null });
  const { turn, picked } = state.id === id ? state : { turn: 0, picked: null };
  // Someone else's word may arrive between a look and a key. The server then refuses the key once.
  const [seen, setSeen] = useState<{ id: string; edits: number } | null>(null);
  if (seen?.id !== id) setSeen({ id, edits: cell.edits });
  const asSeen = { ...cell, edits: seen?.edits ?? cell.edits };
  const quotes = passages.flatMap(({ quotes }) => quotes);
  const quote = quotes[turn % quotes.length];
  const question = sheet.questions[cell.column];
  // The button or the field that had the focus may have gone, and the keys must go on working.
  useEffect(() => {
    if (picked === null) desk.current?.focus();
  }, [picked, id, cell.edits]);

  const correct = (picked: string | null) => setState({ id, turn, picked });
  const [act, busy] = useAction(async (work: () => Promise<unknown>) => {
    await work().finally(() => setSeen(null));
    correct(null);
  });
  const settle = (said: Said) => act(async () => onDone(await review.confirm(asSeen, said)));
  const actions = [
    isOpen(cell) && { key: "c", label: "Confirm", run: () => settle({ text: cell.text }) },
    cell.since?.has_failed === false && {
      key: "t",
      label: "Take the new answer",
      run: () => settle({ text: cell.since?.text ?? null }),
    },
    { key: "e", label: "Correct", run: () => correct("") },
    (cell.text !== null || !isSettled(cell)) && {
      key: "n",
      label: "Not stated",
      run: () => settle({ text: null }),
    },
    {
      key: "f",
      label: cell.flagged ? "Unflag" : "Flag",
      run: () => act(async () => onDone(await review.flag(cell))),
    },
    line.cells.some(isOpen) && {
      key: "r",
      label: "Confirm the row",
      run: () => act(async () => onDone(await review.confirmAll(line.cells))),
    },
    quotes.length > 1 && {
      key: "q",
      label: "Next quote",
      run: () => setState({ id, turn: turn + 1, picked }),
    },
    progress && { key: "s", label: "Skip", run: () => onDone() },
    onUndo && { key: "u", label: "Undo", run: () => act(onUndo) },
    cell.confirmed && {
      key: "b",
      label: "Take it back",
      run: () => act(() => review.release(asSeen)),
    },
  ]
    .filter((action) => !!action)
    .filter(({ key }) => mayReview || key === "q");

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && picked !== null) return correct(null);
    const isTyping = event.target instanceof HTMLInputElement || picked !== null;
    if (isTyping || busy || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const action = actions.find(({ key }) => key === event.key);
    if (action) event.preventDefault();
    action?.run();
  }

  return (
    <div
      ref={desk}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      aria-busy={busy}
      className="flex min-h-0 flex-1 flex-col outline-none lg:flex-row"
    >
      <div className="flex max-h-[55dvh] flex-col border-b lg:max-h-none lg:w-[26rem] lg:shrink-0 lg:border-r lg:border-b-0">
        <div className="space-y-1 border-b py-4 pr-12 pl-5 lg:pr-5">
          <p className="truncate eyebrow">{nameOf(line, sheet)}</p>
          <DialogDescription>{cell.task}</DialogDescription>
          <DialogTitle aria-live="polite" className="line-clamp-3 pr-0">
            {shown(cell)}
          </DialogTitle>
          {cell.confirmed && (
            <Badge tone="success">
              {cell.confirmed_by === user ? "You" : cell.confirmed_by || "Someone"} confirmed this
            </Badge>
          )}
        </div>
        <div className="flex-1 space-y-4 overflow-y-auto p-5">
          {picked !== null && question ? (
            <CorrectionForm
              {...{ cell, question, busy }}
              gridId={sheet.id}
              quote={picked}
              onSave={settle}
              onCancel={() => correct(null)}
            />
          ) : (
            <div className="flex flex-wrap gap-1.5 empty:hidden">
              {actions.map(({ key, label, run }) => (
                <Button
                  key={key}
                  size="sm"
                  variant={key === "c" ? "default" : "outline"}
                  aria-keyshortcuts={key}
                  onClick={() => busy || run()}
                >
                  {label}
                  <kbd aria-hidden className="font-sans text-xs uppercase max-lg:hidden">
                    {key}
                  </kbd>
                </Button>
              ))}
            </div>
          )}
          <AboutCell
            cell={cell}
            passages={passages}
            shown={quote}
            onShow={(one) => setState({ id, turn: quotes.indexOf(one), picked })}
          />
        </div>
        {progress && (
          <p role="status" className="border-t px-5 py-2 text-xs text-muted-foreground">
            {progress}
          </p>
        )}
      </div>
      {quote?.version ? (
        <Viewer quote={quote} onSelect={mayReview ? correct : undefined} />
      ) : (
        <p className="m-auto p-6 text-muted-foreground">No passage to show.</p>
      )}
    </div>
  );
}
