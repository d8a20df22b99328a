import { ArrowDown, ArrowUp, Check, TriangleAlert } from "lucide-react";
import { memo, useState } from "react";

import { Card } from "@/components/ui/card";
import { cn } from "@/lib/cn";

import type { Order } from "./arrange";
import { hasChanged, needsALook, shown, TYPES } from "./cells";
import type { Cell, Grid, Line } from "./types";

const ROW_PIXELS = 40;
const COLUMN_PIXELS = 160;
/** Rows are drawn a block at a time, so that most frames of a scroll draw nothing. */
const BLOCK_ROWS = 8;
const FIRST_COLUMN = "sticky left-0 border-r";

interface Props {
  grid: Grid;
  lines: Line[];
  order: Order | null;
  onOrder: (order: Order | null) => void;
  onOpen: (cell: Cell) => void;
}

/** Only the rows in sight, and a few beyond, are in the page. */
export function GridTable({ grid, lines, order, onOrder, onOpen }: Props) {
  const [block, setBlock] = useState(0);
  const drawn = Math.ceil(Math.max(screen.height, innerHeight) / ROW_PIXELS) + 3 * BLOCK_ROWS;
  const first = Math.max(Math.min((block - 1) * BLOCK_ROWS, lines.length - drawn), 0);
  const inSight = lines.slice(first, first + drawn);
  const headings = [
    ...grid.columns.map((column) => ({ heading: column, text: column })),
    ...grid.questions.map(({ heading, text, type }) => ({
      heading,
      text,
      type: type && TYPES[type],
    })),
  ];

  return (
    <Card
      role="region"
      aria-label="Cells"
      tabIndex={0}
      onScroll={({ currentTarget }) =>
        setBlock(Math.floor(currentTarget.scrollTop / (ROW_PIXELS * BLOCK_ROWS)))
      }
      className="relative max-h-[75dvh] min-h-32 scroll-pt-14 scroll-pl-40 overflow-auto rounded-xl [overflow-anchor:none] lg:max-h-none"
    >
      <table
        aria-rowcount={lines.length + 1}
        style={{ minWidth: headings.length * COLUMN_PIXELS }}
        className="w-full table-fixed border-separate border-spacing-0 text-left"
      >
        <thead className="sticky top-0 z-10">
          <tr aria-rowindex={1}>
            {headings.map((heading, position) => (
              <Heading key={position} {...heading} {...{ position, order, onOrder }} />
            ))}
          </tr>
        </thead>
        <tbody>
          <Gap rows={first} />
          {inSight.map((line, index) => (
            <Row key={line.row} line={line} index={first + index} onOpen={onOpen} />
          ))}
          <Gap rows={lines.length - first - inSight.length} />
        </tbody>
      </table>
      {lines.length === 0 && <p className="p-6 text-muted-foreground">No row matches.</p>}
    </Card>
  );
}

function Gap({ rows }: { rows: number }) {
  return rows > 0 && <tr aria-hidden style={{ height: rows * ROW_PIXELS }} />;
}

type HeadingProps = Pick<Props, "order" | "onOrder"> & {
  heading: string;
  text: string;
  type?: string | null;
  position: number;
};

function Heading({ heading, text, type, position, order, onOrder }: HeadingProps) {
  const mine = order?.position === position ? order : null;
  const Arrow = mine?.descending ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      aria-sort={mine ? (mine.descending ? "descending" : "ascending") : undefined}
      className={cn("border-b bg-muted p-0 font-medium", position === 0 && FIRST_COLUMN)}
    >
      <button
        title={type ? `${text} (${type})` : text}
        onClick={() => onOrder(mine?.descending ? null : { position, descending: mine !== null })}
        className="flex h-12 w-full items-center gap-1.5 px-3 text-left -outline-offset-2"
      >
        <span className="min-w-0 text-[0.8125rem] leading-tight">
          <span className={type ? "block truncate" : "line-clamp-2"}>{heading}</span>
          {type && (
            <span aria-hidden className="text-xs font-normal text-muted-foreground">
              {type}
            </span>
          )}
        </span>
        {mine && <Arrow className="text-primary" />}
      </button>
    </th>
  );
}

type RowProps = Pick<Props, "onOpen"> & { line: Line; index: number };

const Row = memo(function Row({ line: { values, cells }, index, onOpen }: RowProps) {
  const [name, ...others] = values;
  return (
    <tr aria-rowindex={index + 2} style={{ height: ROW_PIXELS }} className="*:border-b">
      <th scope="row" title={name} className={`${FIRST_COLUMN} truncate bg-card px-3 font-medium`}>
        {name}
      </th>
      {others.map((value, position) => (
        <td key={position} title={value} className="truncate px-3 text-muted-foreground">
          {value}
        </td>
      ))}
      {cells.map((cell) => (
        <td key={cell.column} className="p-0">
          <CellButton cell={cell} onOpen={onOpen} />
        </td>
      ))}
    </tr>
  );
});

function CellButton({ cell, onOpen }: Pick<Props, "onOpen"> & { cell: Cell }) {
  return (
    <button
      onClick={() => onOpen(cell)}
      title={hasChanged(cell) ? `Changed from: ${cell.previous}` : (cell.text ?? undefined)}
      className={cn(
        "flex h-[39px] w-full items-center gap-1.5 px-3 text-left tabular-nums -outline-offset-2 hover:bg-muted",
        cell.text === null && "text-muted-foreground italic",
        cell.status === "running" && "bg-primary-soft text-primary",
        cell.status === "failed" && "text-destructive",
        hasChanged(cell) && "bg-warning-soft",
      )}
    >
      <span className={cell.status === "pending" ? "sr-only" : "truncate"}>{shown(cell)}</span>
      {hasChanged(cell) && <span className="sr-only">, changed</span>}
      {cell.confirmed && <Check role="img" aria-label="confirmed" className="text-primary" />}
      {needsALook(cell) && (
        <TriangleAlert role="img" aria-label="needs a look" className="size-3.5 text-warning" />
      )}
    </button>
  );
}
