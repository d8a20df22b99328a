import { Button } from "@/components/ui/button";
import { counted, dollars } from "@/lib/format";

import type { Learning, Sheet } from "../types";

interface Props {
  sheet: Sheet;
  learning: Learning[];
  onRedo: (column: number) => void;
}

export function redoCost({ redo }: Learning) {
  const cost = redo?.cost_usd ? ` and ${dollars(redo.cost_usd)}` : "";
  return `about ${counted(redo?.tokens ?? 0, "token")}${cost}`;
}

/** For each column that has been corrected since its other cells were filled. */
export function RedoOffers({ sheet, learning, onRedo }: Props) {
  if (sheet.status === "filling") return null;
  return sheet.questions.map(({ id, heading }, column) => {
    const learned = learning.find(({ column_id }) => column_id === id);
    if (!learned?.redo || !learned.is_behind) return null;
    return (
      <div
        key={id}
        role="status"
        className="flex flex-wrap items-center gap-3 rounded-xl bg-memory-soft px-4 py-2"
      >
        <p className="min-w-48 flex-1">
          Redo the {counted(learned.redo.cells, "other cell")} of “{heading}” with your corrections?
          It takes {redoCost(learned)}.
        </p>
        <Button size="sm" onClick={() => onRedo(column)}>
          Redo the column
        </Button>
      </div>
    );
  });
}
