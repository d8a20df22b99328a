import { Archive, Award, Check, GraduationCap, Repeat2, TriangleAlert } from "lucide-react";
import { useRouter } from "next/navigation";

import { bodyOf, ofRun } from "@/api/client";
import type { Insight } from "@/api/types";
import { conversationHref } from "@/chat/address";
import { Moment } from "@/components/moment";
import { TONES } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { cn } from "@/lib/cn";
import { useAction } from "@/lib/use-action";
import { Wording } from "@/patterns/wording";
import { useSession } from "@/session/session";

import { isUnread } from "./unread-badge";

const LOOKS = {
  pattern_learned: { icon: GraduationCap, tone: TONES.memory },
  pattern_reused: { icon: Repeat2, tone: TONES.success },
  pattern_proven: { icon: Award, tone: TONES.success },
  pattern_retired: { icon: Archive, tone: TONES.warning },
  keeps_failing: { icon: TriangleAlert, tone: TONES.warning },
};

export function InsightRow({
  insight,
  onAcknowledge,
}: {
  insight: Insight;
  onAcknowledge: () => void;
}) {
  const { api } = useSession();
  const router = useRouter();
  const { icon: Icon, tone } = LOOKS[insight.kind];
  const [openRun] = useAction(async () => {
    const run = await bodyOf(api.GET("/api/v1/runs/{run_id}", ofRun(insight.run_id)));
    router.push(conversationHref(run.conversation_id, run.id));
  });

  return (
    <li className="flex items-start gap-4 p-5">
      <span className={cn("rounded-full p-2.5", isUnread(insight) ? tone : TONES.neutral)}>
        <Icon />
      </span>
      <div className="flex flex-1 gap-x-4 gap-y-2 max-sm:flex-col sm:items-center">
        <div className="flex-1 space-y-1">
          <h2 className="font-semibold">{insight.title}</h2>
          <p className="leading-relaxed text-muted-foreground">
            <Wording text={insight.message} />
          </p>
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
          <Button variant="ghost" size="sm" onClick={() => openRun()}>
            Open run
          </Button>
        </div>
      </div>
    </li>
  );
}
