import type { ReactNode } from "react";

import { cn } from "@/lib/cn";

interface Props {
  heading: string | null;
  /** As paragraphs, with no bullets. */
  bare?: boolean;
  children: ReactNode;
}

/** A section of statements, set alike in the draft and the answer so that nothing jumps. */
export function Prose({ heading, bare, children }: Props) {
  return (
    <div className="font-serif">
      {heading && <h3 className="pt-2 pb-1 text-xl font-semibold">{heading}</h3>}
      <ul
        className={cn("text-lg", bare ? "space-y-2" : "list-disc space-y-1 pl-5 marker:text-input")}
      >
        {children}
      </ul>
    </div>
  );
}
