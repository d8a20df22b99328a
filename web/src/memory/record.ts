import type { Memory } from "@/api/types";
import { counted } from "@/lib/format";

export const record = ({ uses, wins, losses }: Memory) =>
  uses + wins + losses === 0
    ? "Not used yet"
    : [counted(uses, "use"), counted(wins, "win"), counted(losses, "loss", "losses")].join(" · ");
