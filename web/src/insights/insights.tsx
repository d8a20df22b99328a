"use client";

import { CheckCheck, Lightbulb } from "lucide-react";

import { useInsights } from "@/api/queries";
import type { Insight } from "@/api/types";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { View } from "@/components/view";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { InsightRow } from "./insight-row";
import { isUnread } from "./unread-badge";

export function Insights() {
  const { api } = useSession();
  const query = useInsights();
  const unread = query.data?.filter(isUnread) ?? [];
  const [acknowledge, busy] = useAction(async (insights: Insight[]) => {
    for (const { id } of insights) {
      await api.POST("/api/v1/insights/{insight_id}/acknowledge", {
        params: { path: { insight_id: id } },
      });
    }
    await query.mutate();
  });

  return (
    <View
      title="Insights"
      about="What happened in your runs and grids that you would want to know, as it happens."
    >
      {unread.length > 1 && (
        <Button variant="outline" disabled={busy} onClick={() => acknowledge(unread)}>
          <CheckCheck /> Acknowledge all
        </Button>
      )}
      <Loaded query={query}>
        {(insights) =>
          insights.length ? (
            <Card asChild className="divide-y">
              <ul aria-label="Insights">
                {insights.map((insight) => (
                  <InsightRow
                    key={insight.id}
                    insight={insight}
                    onAcknowledge={() => acknowledge([insight])}
                  />
                ))}
              </ul>
            </Card>
          ) : (
            <Empty
              icon={Lightbulb}
              title="No insights yet"
              about="You will hear when a pattern is learned, reused, proven or retired, when a kind of task keeps failing, and when a grid changes."
            />
          )
        }
      </Loaded>
    </View>
  );
}
