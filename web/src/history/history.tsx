"use client";

import { History as HistoryIcon, SearchX } from "lucide-react";

import { useRuns } from "@/api/queries";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { PAGE, pageOf, Pager } from "@/components/pager";
import { SearchBox } from "@/components/search-box";
import { Segments } from "@/components/segments";
import { Card } from "@/components/ui/card";
import { View } from "@/components/view";

import { RunRow } from "./run-row";
import { useShown } from "./use-shown";

const FILTERS = [
  { value: false, label: "Tasks" },
  { value: true, label: "With grid cells" },
];

export function History() {
  const [{ q, cells, page }, show] = useShown();
  const query = useRuns({ q, cells, ...pageOf(page) });

  return (
    <View
      title="History"
      about="Your runs, newest first. The score is how a run fared in its own checks."
    >
      <div className="grid gap-3 sm:grid-cols-[auto_1fr]">
        <Segments
          label="Show"
          options={FILTERS}
          value={cells}
          onChange={(cells) => show({ q, cells, page: 0 })}
        />
        <SearchBox
          label="Search tasks and answers"
          value={q}
          onChange={(q) => show({ q, cells, page: 0 })}
        />
      </div>
      <Loaded query={query}>
        {(runs) => {
          if (runs.length === 0 && page > 0)
            return <Empty icon={HistoryIcon} title="No more runs" />;
          if (runs.length === 0 && q)
            return (
              <Empty icon={SearchX} title="No run matches" about="Try fewer or other words." />
            );
          if (runs.length === 0)
            return (
              <Empty
                icon={HistoryIcon}
                title="No runs yet"
                link={{ href: "/", label: "Ask a question" }}
              />
            );
          return (
            <Card asChild className="divide-y overflow-hidden">
              <ul aria-label="Runs">
                {runs.slice(0, PAGE).map((run) => (
                  <RunRow key={run.id} run={run} />
                ))}
              </ul>
            </Card>
          );
        }}
      </Loaded>
      <Pager page={page} rows={query.data} onTurn={(page) => show({ q, cells, page })} />
    </View>
  );
}
