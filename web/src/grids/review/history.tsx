import { Moment } from "@/components/moment";

import type { Cell } from "../types";

/** Who did what to a cell, the latest first. */
export function History({ cell }: { cell: Cell }) {
  return (
    cell.history.length > 0 && (
      <div className="space-y-2">
        <p className="eyebrow">History</p>
        <ol aria-label="History" className="space-y-2 wrap-anywhere">
          {cell.history.toReversed().map(({ did, by, value, note, at }, index) => (
            <li key={index} className="border-l-2 pl-3">
              <p className="text-xs text-muted-foreground">
                {did === "filled" ? `The model ${by}` : by || "Someone"} {did} it{" "}
                {at && <Moment at={at} />}
              </p>
              <p className="line-clamp-3">{value ?? <i>Gone with its source</i>}</p>
              {note && <q className="text-muted-foreground">{note}</q>}
            </li>
          ))}
        </ol>
      </div>
    )
  );
}
