import type { ReactNode } from "react";

/** A section of statements, set alike in the draft and the answer so that nothing jumps. */
export function Prose({ heading, children }: { heading: string | null; children: ReactNode }) {
  return (
    <div className="font-serif">
      {heading && <h3 className="pt-2 pb-1 text-xl font-semibold">{heading}</h3>}
      <ul className="list-disc space-y-1 pl-5 text-lg marker:text-input">{children}</ul>
    </div>
  );
}
