import { useState } from "react";

import { ApiError } from "@/api/client";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { counted, number } from "@/lib/format";
import { useAction } from "@/lib/use-action";

import { isOpen } from "../cells";
import type { Cell, Line, Place, Sheet } from "../types";
import { OpenCell } from "./open-cell";
import type { Undo } from "./use-review";

/** The least sure first. A flagged cell has had its turn. */
export const queueOf = (lines: Line[]): Cell[] =>
  lines
    .flatMap(({ cells }) => cells.filter((cell) => isOpen(cell) && !cell.flagged))
    .sort((one, other) => sureness(one) - sureness(other));

const sureness = (cell: Cell) => (cell.outdated ? 0 : (cell.confidence ?? 0));

interface Props {
  sheet: Sheet;
  queue: Place[];
  /** Whether a cell that is done gives way to the next. */
  advances: boolean;
  onClose: () => void;
}

/** Goes through some cells, and keeps what it takes to undo each step. */
export function Desk({ sheet, queue, advances, onClose }: Props) {
  const [opener] = useState(() => document.activeElement as HTMLElement);
  const [turn, setTurn] = useState(0);
  const [inSight, setInSight] = useState(0);
  const [done, setDone] = useState<{ turn: number; undo?: Undo }[]>([]);
  const lines = new Map(sheet.lines.map((line) => [line.cells[0]?.row_id, line]));
  const cellAt = ({ row_id, column_id }: Place) =>
    lines.get(row_id)?.cells.find((cell) => cell.column_id === column_id);
  // One that has been confirmed meanwhile is passed over, unless it is being looked at.
  const left = queue
    .map((place, index) => ({ cell: cellAt(place), index }))
    .filter(({ cell, index }) => cell && index >= turn && (index === inSight || isOpen(cell)));
  const { cell, index = queue.length } = left[0] ?? {};
  if (cell && index !== inSight) setInSight(index);
  const line = cell && lines.get(cell.row_id);
  const errors = left.reduce((sum, { cell }) => sum + (cell ? 1 - sureness(cell) : 0), 0);

  function finish(undo?: Undo) {
    setDone([...done, { turn: index, undo }]);
    if (advances) setTurn(index + 1);
  }
  async function undoLast() {
    const last = done.at(-1);
    await last?.undo?.().catch((error) => {
      const isAnothers = error instanceof ApiError && error.status === 409;
      throw isAnothers ? new Error("It has been changed since, so it cannot be undone.") : error;
    });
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
          <OpenCell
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
