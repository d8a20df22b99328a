"use client";

import { History as HistoryIcon, SearchX } from "lucide-react";
import { useState } from "react";

import { useRuns } from "@/api/queries";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { PAGE, pageOf, Pager } from "@/components/pager";
import { SearchBox } from "@/components/search-box";
import { Card } from "@/components/ui/card";
import { View } from "@/components/view";

import { RunRow } from "./run-row";

export function History() {
  const [{ q, page }, show] = useState({ q: "", page: 0 });
  const query = useRuns({ q, ...pageOf(page) });

  return (
    <View
      title="History"
      about="Every run, newest first. The score is how a run fared in its own checks."
    >
      <SearchBox
        label="Search tasks and answers"
        value={q}
        onChange={(q) => show({ q, page: 0 })}
      />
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
      <Pager page={page} rows={query.data} onTurn={(page) => show({ q, page })} />
    </View>
  );
}
