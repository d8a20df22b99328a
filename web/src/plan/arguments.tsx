import type { Step } from "@/api/types";
import { Wording } from "@/patterns/wording";

/** A tool's arguments, without those that were left empty. */
export function Arguments({ args }: { args: Step["args"] }) {
  return Object.entries(args)
    .filter(([, value]) => value !== null && value !== "")
    .map(([name, value]) => (
      <p key={name}>
        <span className="text-muted-foreground">{name}: </span>
        <Wording text={inWords(value)} />
      </p>
    ));
}

function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  if (typeof value !== "object" || value === null) return String(value);
  return `(${Object.entries(value)
    .map(([name, item]) => `${name}: ${inWords(item)}`)
    .join(", ")})`;
}
