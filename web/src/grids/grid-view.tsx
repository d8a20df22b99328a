import { ChevronLeft, Download } from "lucide-react";
import Link from "next/link";
import { useMemo, useState } from "react";

import { bodyOf } from "@/api/client";
import { Loaded } from "@/components/loaded";
import { SearchBox } from "@/components/search-box";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/select";
import { counted, number } from "@/lib/format";
import { save } from "@/lib/save";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { arranged, type Filter, FILTERS, type Order } from "./arrange";
import { CellSheet } from "./cell-sheet";
import { EditQuestions } from "./edit-questions";
import { Filling } from "./filling";
import { GridTable } from "./grid-table";
import { Standing } from "./standing";
import type { Cell, Grid, Sheet } from "./types";
import { useFill } from "./use-fill";
import { useSheet } from "./use-sheet";

const FORMATS = ["xlsx", "csv", "json"] as const;

export function GridView({ id }: { id: string }) {
  return (
    <div className="flex flex-col gap-4 px-4 py-5 sm:px-8 lg:h-dvh">
      <Link
        href="/grids/"
        className="-mb-3 flex w-fit items-center gap-1 py-1 text-muted-foreground hover:text-foreground"
      >
        <ChevronLeft /> All grids
      </Link>
      <Loaded query={useSheet(id)}>{(sheet) => <Whole sheet={sheet} />}</Loaded>
    </div>
  );
}

function Whole({ sheet }: { sheet: Sheet }) {
  const { fill, busy, dialog } = useFill(sheet.id);
  const [search, setSearch] = useState("");
  const [filter, setFilter] = useState<Filter>("All rows");
  const [order, setOrder] = useState<Order | null>(null);
  const [opened, setOpened] = useState<Cell | null>(null);
  const lines = useMemo(
    () => arranged(sheet.lines, search, filter, order),
    [sheet.lines, search, filter, order],
  );
  const line = opened && sheet.lines.find(({ cells }) => cells[0]?.row_id === opened.row_id);
  const cell = line?.cells.find(({ column_id }) => column_id === opened?.column_id);
  const all = counted(sheet.lines.length, "row");

  return (
    <>
      <header className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h1 className="font-serif text-3xl tracking-tight">{sheet.name}</h1>
        <Standing grid={sheet} />
        <div className="flex flex-wrap max-sm:-ml-2.5 max-sm:w-full sm:ml-auto">
          <EditQuestions grid={sheet} />
          <Downloads grid={sheet} />
        </div>
      </header>
      <Filling grid={sheet} busy={busy} onFill={fill} />
      <div className="flex flex-wrap items-center gap-3">
        <div className="min-w-40 flex-1 sm:max-w-xs">
          <SearchBox label="Find in the grid" value={search} onChange={setSearch} />
        </div>
        <Select
          aria-label="Show"
          value={filter}
          onChange={(event) => setFilter(event.target.value as Filter)}
        >
          {Object.keys(FILTERS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <p role="status" className="text-muted-foreground">
          {lines.length < sheet.lines.length ? `${number(lines.length)} of ${all}` : all}
        </p>
      </div>
      <GridTable grid={sheet} lines={lines} order={order} onOrder={setOrder} onOpen={setOpened} />
      {cell && (
        <CellSheet
          sheet={sheet}
          cell={cell}
          onClose={() => setOpened(null)}
          onRedo={() => fill({ redo_column: cell.column, budget: sheet.budget })}
        />
      )}
      {dialog}
    </>
  );
}

function Downloads({ grid }: { grid: Grid }) {
  const { api } = useSession();
  const [download, busy] = useAction(async (format: (typeof FORMATS)[number]) => {
    const params = { path: { grid_id: grid.id }, query: { format } };
    const call = api.GET("/api/v1/grids/{grid_id}/export", { params, parseAs: "blob" });
    save(await bodyOf(call), `${grid.name}.${format}`);
  });
  return FORMATS.map((format) => (
    <Button
      key={format}
      variant="ghost"
      size="sm"
      aria-label={`Download as ${format.toUpperCase()}`}
      aria-busy={busy}
      onClick={() => download(format)}
    >
      <Download /> {format.toUpperCase()}
    </Button>
  ));
}
