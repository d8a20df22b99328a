import type { Memory } from "@/api/types";
import { counted } from "@/lib/format";

export const record = ({ uses, wins, losses }: Memory) =>
  [counted(uses, "replay"), counted(wins, "win"), counted(losses, "loss", "losses")].join(" · ");
