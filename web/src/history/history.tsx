"use client";

import { ChevronLeft, ChevronRight, History as HistoryIcon, SearchX } from "lucide-react";
import { useState } from "react";

import { useRuns } from "@/api/queries";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { SearchBox } from "@/components/search-box";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { View } from "@/components/view";

import { RunRow } from "./run-row";

const PAGE = 20;

export function History() {
  const [{ q, page }, show] = useState({ q: "", page: 0 });
  // One more than a page tells whether there is another.
  const query = useRuns({ q, limit: PAGE + 1, offset: page * PAGE });
  const hasOlder = (query.data?.length ?? 0) > PAGE;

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
      {(page > 0 || hasOlder) && (
        <nav aria-label="Pages" className="flex items-center justify-between text-muted-foreground">
          <Button
            variant="outline"
            disabled={page === 0}
            onClick={() => show({ q, page: page - 1 })}
          >
            <ChevronLeft /> Newer
          </Button>
          Page {page + 1}
          <Button
            variant="outline"
            disabled={!hasOlder}
            onClick={() => show({ q, page: page + 1 })}
          >
            Older <ChevronRight />
          </Button>
        </nav>
      )}
    </View>
  );
}
