import { Alert } from "@/components/ui/alert";
import { counted } from "@/lib/format";

import type { Receipt } from "./use-upload";

export function Outcome({ added, unchanged, skipped, replaced, renamed, error }: Receipt) {
  const fresh = added - replaced.length;
  const totals = [
    (fresh > 0 || !replaced.length) && `Added ${counted(fresh, "file")}.`,
    replaced.length > 0 && `Replaced ${counted(replaced.length, "file")}.`,
    unchanged > 0 && `${unchanged} had not changed.`,
    error,
  ];
  const lines = [
    ...replaced.map((name) => `${name} is now the new version.`),
    ...renamed.map((name) => `Kept as ${name}.`),
    ...skipped.map(
      ({ source, reason, in_part }) =>
        `${in_part ? "Read in part:" : "Skipped"} ${source}: ${reason}.`,
    ),
  ];
  return (
    <Alert tone={error ? "destructive" : skipped.length ? "warning" : "success"}>
      <p className="font-medium">{totals.filter(Boolean).join(" ")}</p>
      {lines.length > 0 && (
        <ul tabIndex={0} aria-label="Files" className="max-h-48 overflow-y-auto">
          {lines.map((line, index) => (
            <li key={index}>{line}</li>
          ))}
        </ul>
      )}
    </Alert>
  );
}
