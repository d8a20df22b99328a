import {
  Check,
  ChevronLeft,
  Download,
  ListChecks,
  Table2,
  UserCheck,
  WrapText,
  X,
} from "lucide-react";
import Link from "next/link";
import { useCallback, useEffect, useMemo, useState } from "react";

import { ApiError, bodyOf } from "@/api/client";
import { useRefresh } from "@/api/queries";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { SearchBox } from "@/components/search-box";
import { Alert } from "@/components/ui/alert";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/select";
import { counted, number, shorten } from "@/lib/format";
import { save } from "@/lib/save";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";
import { pdfjs } from "@/viewer/use-pdf";

import { arranged, type Filter, FILTERS, type Only, type Order } from "./arrange";
import { hasChanged } from "./cells";
import { ColumnSheet } from "./columns/column-sheet";
import { EditColumns } from "./columns/edit-columns";
import { RedoOffers } from "./columns/redo";
import { Filling } from "./filling";
import { SavePlaybook } from "./playbooks";
import { Desk, queueOf } from "./review/desk";
import { useReview } from "./review/use-review";
import { SetUp } from "./set-up";
import { Standing } from "./standing";
import { GridTable } from "./table/grid-table";
import { Assign } from "./team/assign";
import { ShareGrid } from "./team/share";
import { type Cell, type Grid, ofGrid, type Place, type Sheet } from "./types";
import { useFill } from "./use-fill";
import { useLearning, useSheet } from "./use-sheet";

const FORMATS = ["xlsx", "csv", "json", "ics"] as const;

export function GridView({ id }: { id: string }) {
  const query = useSheet(id);
  const isGone = query.error instanceof ApiError && query.error.status === 404;
  return (
    <div className="flex flex-col gap-4 px-4 py-5 sm:px-8 lg:h-dvh">
      <Link
        href="/grids/"
        className="-mb-3 flex w-fit items-center gap-1 py-1 text-muted-foreground hover:text-foreground"
      >
        <ChevronLeft /> All grids
      </Link>
      {isGone ? (
        <Empty
          icon={Table2}
          title="This grid is not here"
          about="It was deleted, or it is not shared with you."
        />
      ) : (
        <Loaded query={query}>{(sheet) => <Whole sheet={sheet} />}</Loaded>
      )}
    </div>
  );
}

function Whole({ sheet }: { sheet: Sheet }) {
  const { user } = useSession();
  const isOwn = sheet.role === "own";
  const mayReview = sheet.role !== "view";
  const filler = useFill(sheet);
  const learning = useLearning(sheet);
  const [search, setSearch] = useState("");
  const [filter, setFilter] = useState<Filter>("All rows");
  const [only, setOnly] = useState<Only | null>(null);
  const [order, setOrder] = useState<Order | null>(null);
  const [onlyMine, setOnlyMine] = useState(false);
  const [wraps, setWraps] = useState(false);
  const [picked, setPicked] = useState(new Set<string>());
  const [desk, setDesk] = useState<{ queue: Place[]; advances: boolean } | null>(null);
  const [about, setAbout] = useState<string | null>(null);
  const lines = useMemo(() => {
    const whose = sheet.lines.filter(({ assignee }) => !onlyMine || assignee === user);
    return arranged(whose, search, filter, only, order);
  }, [sheet.lines, onlyMine, user, search, filter, only, order]);
  const queue = useMemo(() => (mayReview ? queueOf(lines) : []), [mayReview, lines]);
  const pickedRows = lines
    .map(({ cells }) => cells[0]?.row_id ?? "")
    .filter((id) => picked.has(id));
  const open = useCallback((place: Place) => setDesk({ queue: [place], advances: false }), []);
  const redo = (column: number) => filler.fill({ redo_column: column });
  const hasPdfs = sheet.lines[0]?.cells.some(({ evidence }) =>
    /\.pdf$/i.test(evidence[0]?.source ?? ""),
  );
  useEffect(() => void (hasPdfs && pdfjs()), [hasPdfs]);
  const question = sheet.questions.find(({ id }) => id === about);
  const all = counted(sheet.lines.length, "row");

  return (
    <>
      <header className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h1 className="font-serif text-3xl tracking-tight">{sheet.name}</h1>
        <Standing grid={sheet} />
        {!isOwn && (
          <Badge tone="memory">
            From {sheet.shared_by}, to {sheet.role}
          </Badge>
        )}
        <div className="flex flex-wrap max-sm:-ml-2.5 max-sm:w-full sm:ml-auto">
          {isOwn && (
            <>
              <ShareGrid grid={sheet} />
              <EditColumns grid={sheet} />
              <SetUp sheet={sheet} />
              <SavePlaybook grid={sheet} />
            </>
          )}
          <Downloads grid={sheet} />
        </div>
      </header>
      {sheet.notes.length > 0 && <Alert tone="warning">{sheet.notes.join(" ")}</Alert>}
      {!sheet.memory && (
        <Alert tone="warning">
          It was filled without memory, so its reviews teach nothing until it is filled with it.
        </Alert>
      )}
      {isOwn && <Filling grid={sheet} filler={filler} />}
      <RedoOffers sheet={sheet} learning={learning} onRedo={redo} />
      <Changes sheet={sheet} onShow={() => setFilter("Changed")} />
      <div className="flex flex-wrap items-center gap-2">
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
        {only && (
          <Button variant="chosen" size="sm" onClick={() => setOnly(null)}>
            Only {shorten(only.value, 30)} <X />
          </Button>
        )}
        <Button
          variant={wraps ? "chosen" : "ghost"}
          size="sm"
          aria-pressed={wraps}
          onClick={() => setWraps(!wraps)}
        >
          <WrapText /> Wrap
        </Button>
        {mayReview && (onlyMine || sheet.lines.some(({ assignee }) => assignee)) && (
          <Button
            variant={onlyMine ? "chosen" : "ghost"}
            size="sm"
            aria-pressed={onlyMine}
            onClick={() => setOnlyMine(!onlyMine)}
          >
            <UserCheck /> Only mine
          </Button>
        )}
        <p role="status" className="mr-auto text-muted-foreground">
          {lines.length < sheet.lines.length ? `${number(lines.length)} of ${all}` : all}
        </p>
        {mayReview && pickedRows.length > 0 && (
          <Assign gridId={sheet.id} row_ids={pickedRows} onDone={() => setPicked(new Set())} />
        )}
        <ConfirmPicked
          gridId={sheet.id}
          cells={queue.filter((cell) => picked.has(cell.row_id) && !cell.outdated)}
          onDone={() => setPicked(new Set())}
        />
        {queue.length > 0 && (
          <Button onClick={() => setDesk({ queue, advances: true })}>
            <ListChecks /> Review {counted(queue.length, "cell")}
          </Button>
        )}
      </div>
      <GridTable
        {...{ grid: sheet, lines, learning, wraps, order, picked }}
        onPick={setPicked}
        onOrder={setOrder}
        onOpen={open}
        onAbout={({ id }) => setAbout(id)}
      />
      {desk && <Desk sheet={sheet} {...desk} onClose={() => setDesk(null)} />}
      {question && (
        <ColumnSheet
          {...{ sheet, question }}
          learned={learning.find(({ column_id }) => column_id === about)}
          onOnly={setOnly}
          onOpen={open}
          onRedo={() => redo(sheet.questions.indexOf(question))}
          onClose={() => setAbout(null)}
        />
      )}
      {filler.dialog}
    </>
  );
}

function ConfirmPicked({
  gridId,
  cells,
  onDone,
}: {
  gridId: string;
  cells: Cell[];
  onDone: () => void;
}) {
  const { confirmAll } = useReview(gridId);
  const [confirm, busy] = useAction(() => confirmAll(cells).then(onDone));
  return (
    cells.length > 0 && (
      <Button variant="outline" disabled={busy} onClick={() => confirm()}>
        <Check /> Confirm {counted(cells.length, "cell")}
      </Button>
    )
  );
}

/** Changed values keep their marks until someone has seen them. */
function Changes({ sheet, onShow }: { sheet: Sheet; onShow: () => void }) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const [see] = useAction(() =>
    api.POST("/api/v1/grids/{grid_id}/seen", ofGrid(sheet.id)).then(refresh),
  );
  const changed = useMemo(
    () => sheet.lines.flatMap(({ cells }) => cells.filter(hasChanged)),
    [sheet.lines],
  );
  return (
    changed.length > 0 && (
      <div
        role="status"
        className="flex flex-wrap items-center gap-2 rounded-xl bg-warning-soft px-4 py-2"
      >
        <p className="flex-1">{counted(changed.length, "value")} changed.</p>
        <Button variant="outline" size="sm" onClick={onShow}>
          See which
        </Button>
        {sheet.role === "own" && (
          <Button variant="outline" size="sm" onClick={() => see()}>
            Mark as seen
          </Button>
        )}
      </div>
    )
  );
}

function Downloads({ grid }: { grid: Grid }) {
  const { api } = useSession();
  const [download, busy] = useAction(async (format: (typeof FORMATS)[number]) => {
    const params = { path: { grid_id: grid.id }, query: { format } };
    const call = api.GET("/api/v1/grids/{grid_id}/export", { params, parseAs: "blob" });
    save(await bodyOf(call), `${grid.name}.${format}`);
  });
  const hasDates = grid.questions.some(({ type }) => type === "date");
  return FORMATS.filter((format) => hasDates || format !== "ics").map((format) => (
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
