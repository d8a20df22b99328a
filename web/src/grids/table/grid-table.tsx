import { useCallback, useState } from "react";

import { Card } from "@/components/ui/card";

import type { Order } from "../arrange";
import { nameOf, TYPES } from "../cells";
import type { Cell, Grid, Learning, Line, Question } from "../types";
import { type Head, Heading } from "./heading";
import { Row, TICK } from "./row";

const ROW_PIXELS = 40;
const WRAPPED_PIXELS = 96;
const COLUMN_PIXELS = 180;
const NAME_PIXELS = 320;
/** Rows are drawn a block at a time, so that most frames of a scroll draw nothing. */
const BLOCK_ROWS = 8;

interface Props {
  grid: Grid;
  lines: Line[];
  learning: Learning[];
  wraps: boolean;
  order: Order | null;
  picked: Set<string>;
  onPick: (change: (picked: Set<string>) => Set<string>) => void;
  onOrder: (order: Order | null) => void;
  onOpen: (cell: Cell) => void;
  onAbout: (question: Question) => void;
}

/** Only the rows in sight, and a few beyond, are in the page. */
export function GridTable({
  grid,
  lines,
  learning,
  wraps,
  order,
  picked,
  onPick,
  onOrder,
  onOpen,
  onAbout,
}: Props) {
  const [block, setBlock] = useState(0);
  const [widths, setWidths] = useState<Record<number, number>>({});
  const height = wraps ? WRAPPED_PIXELS : ROW_PIXELS;
  const drawn = Math.ceil(Math.max(screen.height, innerHeight) / height) + 3 * BLOCK_ROWS;
  const first = Math.max(Math.min((block - 1) * BLOCK_ROWS, lines.length - drawn), 0);
  const inSight = lines.slice(first, first + drawn);
  const isAFile = grid.folder !== null;
  const ids = lines.map(({ cells }) => cells[0]?.row_id ?? "");
  const isAllPicked = ids.length > 0 && ids.every((id) => picked.has(id));
  const toggle = useCallback(
    (id: string) =>
      onPick((old) => new Set(old.has(id) ? [...old].filter((one) => one !== id) : [...old, id])),
    [onPick],
  );

  const own = (isAFile ? ["Document"] : grid.columns).map((heading, position) => ({
    heading,
    text: heading,
    position,
  }));
  const asked = grid.questions.map((question, column) => ({
    heading: question.heading,
    text: question.text,
    position: grid.columns.length + column,
    type: question.type && TYPES[question.type],
    outcomes: learning.find(({ column_id }) => column_id === question.id)?.outcomes,
    onAbout: () => onAbout(question),
  }));
  const nameWidth = Math.min(isAFile ? NAME_PIXELS : COLUMN_PIXELS, innerWidth * 0.4);
  const heads = [...own, ...asked].map((head): Head => ({
    ...head,
    width: widths[head.position] ?? (head.position ? COLUMN_PIXELS : nameWidth),
  }));

  return (
    <Card
      role="region"
      aria-label="Cells"
      tabIndex={0}
      onScroll={({ currentTarget }) =>
        setBlock(Math.floor(currentTarget.scrollTop / (height * BLOCK_ROWS)))
      }
      style={{ scrollPaddingLeft: heads[0]?.width }}
      className="relative max-h-[75dvh] min-h-32 scroll-pt-14 overflow-auto rounded-xl [overflow-anchor:none] lg:max-h-none"
    >
      <table
        aria-rowcount={lines.length + 1}
        style={{ minWidth: heads.reduce((sum, { width }) => sum + width, 0) }}
        className="w-full table-fixed border-separate border-spacing-0 text-left"
      >
        <thead className="sticky top-0 z-10">
          <tr aria-rowindex={1}>
            {heads.map((head) => (
              <Heading
                key={head.position}
                {...head}
                {...{ order, onOrder }}
                onResize={(width) => setWidths({ ...widths, [head.position]: width })}
              >
                {head.position === 0 && (
                  <input
                    type="checkbox"
                    aria-label="Select the rows shown"
                    checked={isAllPicked}
                    onChange={() => onPick(() => new Set(isAllPicked ? [] : ids))}
                    className={TICK}
                  />
                )}
              </Heading>
            ))}
          </tr>
        </thead>
        <tbody>
          <Gap height={first * height} />
          {inSight.map((line, index) => (
            <Row
              key={line.row}
              {...{ line, isAFile, height, wraps, onOpen }}
              name={nameOf(line, grid)}
              index={first + index}
              picked={picked.has(ids[first + index] ?? "")}
              onPick={toggle}
            />
          ))}
          <Gap height={(lines.length - first - inSight.length) * height} />
        </tbody>
      </table>
      {lines.length === 0 && <p className="p-6 text-muted-foreground">No row matches.</p>}
    </Card>
  );
}

function Gap({ height }: { height: number }) {
  return height > 0 && <tr aria-hidden style={{ height }} />;
}
