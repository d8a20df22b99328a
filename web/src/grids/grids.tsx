"use client";

import { Table2 } from "lucide-react";
import Link from "next/link";
import { useRouter, useSearchParams } from "next/navigation";

import { bodyOf } from "@/api/client";
import { useGrids, useRefresh } from "@/api/queries";
import { ConfirmRemoval } from "@/components/confirm-removal";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { View } from "@/components/view";
import { ago, counted } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { tally } from "./cells";
import { GridView } from "./grid-view";
import { NewGrid } from "./new-grid";
import { Playbooks } from "./playbooks";
import { Standing } from "./standing";
import { type Grid, gridHref, ofGrid } from "./types";

export function Grids() {
  const id = useSearchParams().get("g");
  return id ? <GridView key={id} id={id} /> : <GridList />;
}

function GridList() {
  const { api } = useSession();
  const router = useRouter();
  const refresh = useRefresh("grids", "sources", "library");

  async function open(grid: Grid) {
    router.push(gridHref(grid.id));
    await refresh();
  }
  const [tryExample, busy] = useAction(async () =>
    open(await bodyOf(api.POST("/api/v1/grids/example"))),
  );

  return (
    <View
      title="Grids"
      about="The same questions for every row. Each cell that you review teaches its question."
      actions={
        <>
          <Playbooks />
          <NewGrid onMade={open} />
        </>
      }
    >
      <Loaded query={useGrids()}>
        {(grids) =>
          grids.length === 0 ? (
            <Empty
              icon={Table2}
              title="No grids yet"
              about="Start from a spreadsheet of suppliers, or from a folder with a document for each."
            >
              <Button variant="outline" disabled={busy} onClick={() => tryExample()}>
                Try the example grid
              </Button>
            </Empty>
          ) : (
            <Card asChild className="divide-y overflow-hidden">
              <ul aria-label="Grids">
                {grids.map((grid) => (
                  <GridRow key={grid.id} grid={grid} />
                ))}
              </ul>
            </Card>
          )
        }
      </Loaded>
    </View>
  );
}

function GridRow({ grid }: { grid: Grid }) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const questions = grid.questions.length;
  return (
    <li className="flex items-center gap-3 pr-3 hover:bg-muted/50">
      <Link href={gridHref(grid.id)} className="min-w-0 flex-1 px-5 py-4 -outline-offset-2">
        <span className="block truncate font-medium">{grid.name}</span>
        <span className="text-xs text-muted-foreground">
          {counted(tally(grid).total / questions, "row")} · {counted(questions, "question")} ·{" "}
          {ago(grid.begun_at)}
          {grid.watched && " · Watched"}
          {grid.shared_by && ` · From ${grid.shared_by}, to ${grid.role}`}
        </span>
      </Link>
      <Standing grid={grid} />
      {grid.role === "own" && (
        <ConfirmRemoval
          verb="Delete"
          name={grid.name}
          consequence="Its cells go, with what you confirmed. Its runs stay, and so does what its questions learned."
          onConfirm={() => api.DELETE("/api/v1/grids/{grid_id}", ofGrid(grid.id)).then(refresh)}
        />
      )}
    </li>
  );
}
