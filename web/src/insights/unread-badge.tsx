import { useInsights } from "@/api/queries";
import type { Insight } from "@/api/types";
import { Badge } from "@/components/ui/badge";

export const isUnread = (insight: Insight) => insight.acknowledged_at === null;

export function UnreadBadge() {
  const unread = useInsights().data?.filter(isUnread).length;
  if (!unread) return null;
  return (
    <Badge className="bg-mark px-1.5 py-0 font-bold text-mark-foreground">
      {unread} <span className="sr-only">unread</span>
    </Badge>
  );
}
