import { Fragment, type ReactNode } from "react";

/** The body of a side sheet: whichever of these facts have a value, each beside its name. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl
      tabIndex={0}
      className="grid flex-1 grid-cols-[5.5rem_1fr] content-start items-baseline gap-4 overflow-y-auto p-6 outline-none"
    >
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt className="eyebrow">{name}</dt>
            <dd className="leading-relaxed whitespace-pre-line">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
