import { type KeyboardEvent, useEffect, useRef, useState } from "react";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { counted, number } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { Viewer } from "@/viewer/viewer";

import { isOpen, isSettled, nameOf, shown } from "../cells";
import type { Cell, Line, Place, Sheet } from "../types";
import { AboutCell } from "./about-cell";
import { CorrectionForm } from "./correction-form";
import { usePassages } from "./use-passages";
import { type Said, type Undo, useReview } from "./use-review";

/** The least sure first. A flagged cell has had its turn. */
export const queueOf = (lines: Line[]): Cell[] =>
  lines
    .flatMap(({ cells }) => cells.filter((cell) => isOpen(cell) && !cell.flagged))
    .sort((one, other) => sureness(one) - sureness(other));

const sureness = (cell: Cell) => (cell.outdated ? 0 : (cell.confidence ?? 0));

interface Props {
  sheet: Sheet;
  /** One cell stays open. Of several, each gives way to the next. */
  queue: Place[];
  advances: boolean;
  onClose: () => void;
}

/** A cell beside its document. */
export function Desk({ sheet, queue, advances, onClose }: Props) {
  const [opener] = useState(() => document.activeElement as HTMLElement);
  const [turn, setTurn] = useState(0);
  const [done, setDone] = useState<{ turn: number; undo?: Undo }[]>([]);
  const lines = new Map(sheet.lines.map((line) => [line.cells[0]?.row_id, line]));
  const cellAt = ({ row_id, column_id }: Place) =>
    lines.get(row_id)?.cells.find((cell) => cell.column_id === column_id);
  // Its row may have been confirmed as a whole meanwhile.
  const left = queue
    .map((place, index) => ({ cell: cellAt(place), index }))
    .filter(({ cell, index }) => cell && index >= turn && (!advances || isOpen(cell)));
  const { cell, index = queue.length } = left[0] ?? {};
  const line = cell && lines.get(cell.row_id);
  const errors = left.reduce((sum, { cell }) => sum + (cell ? 1 - sureness(cell) : 0), 0);

  function finish(undo?: Undo) {
    setDone([...done, { turn: index, undo }]);
    if (advances) setTurn(index + 1);
  }
  async function undoLast() {
    const last = done.at(-1);
    await last?.undo?.();
    setDone(done.slice(0, -1));
    setTurn(last?.turn ?? turn);
  }
  const onUndo = done.length ? undoLast : undefined;
  const progress = `${number(left.length)} left · about ${counted(Math.round(errors), "error")} among them`;

  return (
    <Dialog open onOpenChange={onClose}>
      <DialogContent
        place="right"
        className="max-w-none outline-none lg:w-[min(100%,90rem)]"
        onOpenAutoFocus={(event) => event.preventDefault()}
        onCloseAutoFocus={() => opener.focus()}
        onEscapeKeyDown={(event) => {
          if ((event.target as HTMLElement).closest("form:not([role=search])"))
            event.preventDefault();
        }}
      >
        {cell && line ? (
          <Opened
            {...{ sheet, line, cell, onUndo }}
            progress={advances ? progress : null}
            onDone={finish}
          />
        ) : (
          <Ended onUndo={onUndo} onClose={onClose} />
        )}
      </DialogContent>
    </Dialog>
  );
}

function Ended({ onUndo, onClose }: { onUndo?: Undo; onClose: () => void }) {
  const [undo] = useAction(async () => onUndo?.());
  return (
    <div
      className="m-auto space-y-3 p-6 text-center"
      onKeyDown={({ key }) => key === "u" && undo()}
    >
      <DialogTitle className="pr-0">That was the last one</DialogTitle>
      <DialogDescription>
        What you confirmed and corrected has taught its questions.
      </DialogDescription>
      <Button autoFocus onClick={onClose}>
        Back to the grid
      </Button>
    </div>
  );
}

interface OpenedProps {
  sheet: Sheet;
  line: Line;
  cell: Cell;
  progress: string | null;
  onDone: (undo?: Undo) => void;
  onUndo?: Undo;
}

function Opened({ sheet, line, cell, progress, onDone, onUndo }: OpenedProps) {
  const review = useReview(sheet.id);
  const desk = useRef<HTMLDivElement>(null);
  const passages = usePassages(sheet.id, cell);
  // The viewer stays from cell to cell, so these say which cell they are of.
  const id = cell.row_id + cell.column_id;
  const [state, setState] = useState({ id, turn: 0, picked: null as string | null });
  const { turn, picked } = state.id === id ? state : { turn: 0, picked: null };
  const quotes = passages.flatMap(({ quotes }) => quotes);
  const quote = quotes[turn % quotes.length];
  const question = sheet.questions[cell.column];
  useEffect(() => desk.current?.focus(), []);

  function correct(picked: string | null) {
    setState({ id, turn, picked });
    if (picked === null) desk.current?.focus();
  }
  const [act, busy] = useAction(async (work: () => Promise<unknown>) => {
    await work();
    correct(null);
  });
  const settle = (said: Said) => act(async () => onDone(await review.confirm(cell, said)));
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
      run: () => act(() => review.release(cell)),
    },
  ].filter((action) => !!action);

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
          {cell.confirmed && <Badge tone="success">You confirmed this</Badge>}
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
            <div className="flex flex-wrap gap-1.5">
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
        <Viewer quote={quote} onSelect={correct} />
      ) : (
        <p className="m-auto p-6 text-muted-foreground">No passage to show.</p>
      )}
    </div>
  );
}
