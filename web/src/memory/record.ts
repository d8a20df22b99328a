import type { Memory } from "@/api/types";
import { counted } from "@/lib/format";

export function record({ kind, uses, wins, losses }: Memory) {
  if (kind === "question") {
    const right = wins + losses > 0 && `right on ${wins} of ${wins + losses} before it saw them`;
    return [counted(uses, "review"), right].filter(Boolean).join(" · ");
  }
  return uses + wins + losses === 0
    ? "Not used yet"
    : [counted(uses, "use"), counted(wins, "win"), counted(losses, "loss", "losses")].join(" · ");
}

export const guidelineOf = ({ teaching }: Memory) =>
  teaching ? [teaching.own, ...teaching.rules].join(" ").trim() : "";
