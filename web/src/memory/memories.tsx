"use client";

import { Brain, SearchX } from "lucide-react";
import { useRef, useState } from "react";

import { useMemories } from "@/api/queries";
import type { MemoryKind } from "@/api/types";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { PAGE, pageOf, Pager } from "@/components/pager";
import { SearchBox } from "@/components/search-box";
import { Segments } from "@/components/segments";
import { Card } from "@/components/ui/card";
import { View } from "@/components/view";
import { LearningCurve } from "@/curve/learning-curve";
import { useSettled } from "@/lib/use-settled";

import { AddMemory } from "./add-memory";
import { KINDS } from "./kinds";
import { MemoryRow } from "./memory-row";
import { PausedNotice } from "./paused";
import { Practice } from "./practice";
import { ExportMemory, ImportMemory } from "./transfer";

interface Shown {
  q: string;
  kind?: MemoryKind;
  page: number;
}

const NEWEST: Shown = { q: "", page: 0 };
const FILTERS = [
  { value: undefined, label: "All" },
  ...Object.entries(KINDS).map(([kind, { label }]) => ({
    value: kind as MemoryKind,
    label: `${label}s`,
  })),
];

export function Memories() {
  const [{ q: typed, kind, page }, show] = useState(NEWEST);
  const q = useSettled(typed.trim());
  const query = useMemories({ q, kind, ...pageOf(page) });
  const top = useRef<HTMLDivElement>(null);

  function turnTo(page: number) {
    show({ q: typed, kind, page });
    top.current?.scrollIntoView();
  }

  return (
    <View
      title="Memory"
      about="What your runs have taught, and what you have said. It is yours to correct."
      actions={
        <>
          <Practice />
          <ImportMemory />
          <ExportMemory />
          <AddMemory onAdded={() => show(NEWEST)} />
        </>
      }
    >
      <PausedNotice />
      <LearningCurve />
      <h2 className="sr-only">Memories</h2>
      <div ref={top} className="grid gap-3 pt-3 sm:grid-cols-[auto_1fr]">
        <Segments
          label="Kind"
          options={FILTERS}
          value={kind}
          onChange={(kind) => show({ q: typed, kind, page: 0 })}
        />
        <SearchBox
          label="Search by words or meaning"
          value={typed}
          onChange={(q) => show({ q, kind, page: 0 })}
        />
      </div>
      <Loaded query={query}>
        {(memories) =>
          memories.length ? (
            <Card asChild className="divide-y transition-opacity aria-busy:opacity-60">
              <ul aria-label="Memories" aria-busy={query.isLoading}>
                {memories.slice(0, PAGE).map((memory) => (
                  <MemoryRow key={memory.id} memory={memory} />
                ))}
              </ul>
            </Card>
          ) : (
            <Nothing q={q} kind={kind} page={page} />
          )
        }
      </Loaded>
      <Pager page={page} rows={query.data} onTurn={turnTo} labels={["Previous", "Next"]} />
    </View>
  );
}

function Nothing({ q, kind, page }: Shown) {
  if (page > 0) return <Empty icon={Brain} title="No more memories" />;
  if (q)
    return (
      <Empty icon={SearchX} title={`No ${kind ?? "memory"} matches`} about="Try other words." />
    );
  if (kind)
    return <Empty icon={KINDS[kind].icon} title={`No ${kind}s yet`} about={KINDS[kind].source} />;
  return (
    <Empty
      icon={Brain}
      title="Nothing learned yet"
      about="A plan that works is kept here. So are your notes on a run, and whatever you begin with “Remember that…”."
      link={{ href: "/", label: "Ask a question" }}
    />
  );
}
