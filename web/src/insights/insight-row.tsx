import {
  Archive,
  Award,
  BellOff,
  Check,
  GraduationCap,
  Repeat2,
  Table2,
  TriangleAlert,
  Wallet,
} from "lucide-react";
import Link from "next/link";

import type { Insight } from "@/api/types";
import { Moment } from "@/components/moment";
import { TONES } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { gridHref } from "@/grids/types";
import { cn } from "@/lib/cn";
import { Wording } from "@/memory/wording";
import { OpenRun } from "@/run/open-run";

import { Changes } from "./changes";
import { isUnread } from "./unread-badge";

const LOOKS = {
  pattern_learned: { icon: GraduationCap, tone: TONES.memory },
  pattern_reused: { icon: Repeat2, tone: TONES.success },
  pattern_proven: { icon: Award, tone: TONES.success },
  pattern_retired: { icon: Archive, tone: TONES.warning },
  keeps_failing: { icon: TriangleAlert, tone: TONES.warning },
  grid_changed: { icon: Table2, tone: TONES.success },
  cap_reached: { icon: Wallet, tone: TONES.warning },
  watch_stopped: { icon: TriangleAlert, tone: TONES.warning },
  webhook_failed: { icon: BellOff, tone: TONES.warning },
};

export function InsightRow({
  insight,
  onAcknowledge,
}: {
  insight: Insight;
  onAcknowledge: () => void;
}) {
  const { icon: Icon, tone } = LOOKS[insight.kind];

  return (
    <li className="flex items-start gap-4 p-5">
      <span className={cn("rounded-full p-2.5", isUnread(insight) ? tone : TONES.neutral)}>
        <Icon />
      </span>
      <div className="flex min-w-0 flex-1 gap-x-4 gap-y-2 max-sm:flex-col sm:items-start">
        <div className="min-w-0 flex-1 space-y-1">
          <h2 className="font-semibold">{insight.title}</h2>
          <p className="leading-relaxed text-muted-foreground">
            <Wording text={insight.message} />
          </p>
          {insight.changes && <Changes changes={insight.changes} />}
          <p className="text-xs text-muted-foreground">
            <Moment at={insight.created_at} />
          </p>
        </div>
        <div className="flex gap-1">
          {isUnread(insight) && (
            <Button variant="outline" size="sm" onClick={onAcknowledge}>
              <Check /> Acknowledge
            </Button>
          )}
          {insight.run_id && <OpenRun id={insight.run_id}>Open run</OpenRun>}
          {insight.grid_id && (
            <Button asChild variant="ghost" size="sm">
              <Link href={gridHref(insight.grid_id)}>Open grid</Link>
            </Button>
          )}
        </div>
      </div>
    </li>
  );
}
