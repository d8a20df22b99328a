import { useRevisions } from "@/api/queries";
import type { Revision } from "@/api/types";
import { Loaded } from "@/components/loaded";
import { Moment } from "@/components/moment";

import { Wording } from "./wording";

const CHANGES: Record<Revision["change"], string> = {
  created: "Created",
  imported: "Imported",
  edited: "Edited",
  replaced: "Replaced",
  restated: "Said again",
  reworded: "Reworded",
  "expiry changed": "Expiry changed",
  candidate: "Became a candidate",
  proven: "Proven",
  pinned: "Pinned",
  retired: "Retired",
};

/** A memory's history, the latest change first. */
export function Revisions({ memoryId }: { memoryId: string }) {
  return (
    <Loaded query={useRevisions(memoryId)}>
      {(revisions) => (
        <ol aria-label="History" className="ml-1">
          {revisions.toReversed().map(({ at, change, was, detail }, index) => (
            <li key={index} className="relative pb-3 pl-4">
              {index < revisions.length - 1 && (
                <span className="absolute top-3 left-0 h-full border-l" />
              )}
              <span className="absolute top-2 -left-[3px] size-[7px] rounded-full bg-memory" />
              <span className="mr-1 font-medium">{CHANGES[change]}</span>{" "}
              <span className="text-xs text-muted-foreground">
                <Moment at={at} />
              </span>
              {(was || detail) && (
                <p className="text-muted-foreground">
                  <Wording text={detail ?? `Was: “${was}”`} />
                </p>
              )}
            </li>
          ))}
        </ol>
      )}
    </Loaded>
  );
}
