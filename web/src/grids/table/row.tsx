import { Check, Flag, TriangleAlert } from "lucide-react";
import { memo } from "react";

import { cn } from "@/lib/cn";
import { percent } from "@/lib/format";

import { hasChanged, isUnsure, shown } from "../cells";
import type { Cell, Line } from "../types";

export const TICK = "ml-3 size-4 shrink-0 accent-primary";

interface Props {
  line: Line;
  name: string;
  isAFile: boolean;
  index: number;
  height: number;
  wraps: boolean;
  picked: boolean;
  onPick: (row_id: string) => void;
  onOpen: (cell: Cell) => void;
}

export const Row = memo(function Row({
  line: { values, cells, assignee },
  name,
  isAFile,
  index,
  height,
  wraps,
  picked,
  onPick,
  onOpen,
}: Props) {
  const fitted = wraps ? "line-clamp-4" : "truncate";
  return (
    <tr aria-rowindex={index + 2} style={{ height }} className="*:border-b">
      <th
        scope="row"
        title={values.at(isAFile ? -1 : 0)}
        className="sticky left-0 border-r bg-card p-0 font-medium"
      >
        <div className="flex items-center gap-3 pr-3">
          <input
            type="checkbox"
            aria-label={`Select row ${index + 1}`}
            checked={picked}
            onChange={() => onPick(cells[0]?.row_id ?? "")}
            className={TICK}
          />
          <span className="min-w-0 leading-tight">
            <span className={wraps ? fitted : `block ${fitted}`}>{name}</span>
            {assignee && (
              <span className="block truncate text-xs font-normal text-muted-foreground">
                For {assignee}
              </span>
            )}
          </span>
        </div>
      </th>
      {values.slice(isAFile ? values.length : 1).map((value, position) => (
        <td key={position} title={value} className="px-3 text-muted-foreground">
          <div className={fitted}>{value}</div>
        </td>
      ))}
      {cells.map((cell) => (
        <td key={cell.column} className="p-0">
          <button
            onClick={() => onOpen(cell)}
            title={hint(cell)}
            style={{ height: height - 1 }}
            className={cn(
              "flex w-full items-center gap-1.5 px-3 text-left tabular-nums -outline-offset-2 hover:bg-muted",
              cell.text === null && "text-muted-foreground italic",
              cell.status === "running" && "bg-primary-soft text-primary",
              cell.status === "failed" && "text-destructive",
              hasChanged(cell) && "bg-warning-soft",
              isUnsure(cell) && "underline decoration-warning decoration-dotted underline-offset-4",
            )}
          >
            <span className={cell.status === "pending" ? "sr-only" : `${fitted} pr-0.5`}>
              {shown(cell)}
            </span>
            {hasChanged(cell) && <span className="sr-only">, changed</span>}
            <Marks cell={cell} />
          </button>
        </td>
      ))}
    </tr>
  );
});

function hint(cell: Cell) {
  if (hasChanged(cell)) return `Changed from: ${cell.previous}`;
  const sure = !cell.confirmed && cell.confidence !== null && `${percent(cell.confidence)} sure`;
  return [cell.text, sure].filter(Boolean).join(" · ");
}

function Marks({ cell }: { cell: Cell }) {
  const Sign = cell.flagged ? Flag : TriangleAlert;
  return (
    <>
      {cell.confirmed && <Check role="img" aria-label="confirmed" className="text-primary" />}
      {cell.needs_a_look && (
        <Sign
          role="img"
          aria-label={cell.flagged ? "flagged" : "needs a look"}
          className="size-3.5 text-warning"
        />
      )}
    </>
  );
}
