import { percent } from "@/lib/format";

/** A labelled bar. `share` is from 0 to 1. */
export function Progress({ label, share }: { label: string; share: number }) {
  return (
    <div>
      <p aria-hidden className="mb-1.5 flex justify-between gap-4 text-xs text-muted-foreground">
        {label} <span className="shrink-0 tabular-nums">{percent(share)}</span>
      </p>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={Math.round(share * 100)}
        className="h-1.5 overflow-hidden rounded-full bg-muted"
      >
        <div className="h-full bg-primary transition-[width]" style={{ width: percent(share) }} />
      </div>
    </div>
  );
}
