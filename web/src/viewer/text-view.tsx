import { useEffect, useRef } from "react";

import type { Stretch, Viewed } from "./types";

/** So much of a long text is in the page, on either side of the mark. */
const AROUND_CHARS = 100_000;

export function TextView({ viewed: { text, parts }, mark }: { viewed: Viewed; mark: Stretch }) {
  const marked = useRef<HTMLDivElement>(null);
  useEffect(() => {
    marked.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, [mark.start, text]);

  const [from, to] = [Math.max(mark.start - AROUND_CHARS, 0), mark.end + AROUND_CHARS];
  // A section begins with its heading's line, which its first passage may leave out.
  const starts = parts
    .filter(({ heading }, n) => heading && heading !== parts[n - 1]?.heading)
    .map(({ start, heading }) => ({ heading, start: lineOf(heading, text, start) }))
    .filter(({ start }) => from < start && start < to);
  const sections = [{ heading: "", start: from }, ...starts];

  return (
    <div ref={marked} className="mx-auto max-w-3xl space-y-4 bg-card p-6">
      {sections.map(({ heading, start }, n) => {
        const end = sections[n + 1]?.start ?? to;
        const [first = 0, last = 0] = [mark.start, mark.end].map((at) =>
          Math.min(Math.max(at, start), end),
        );
        return (
          <section key={start}>
            {heading && <p className="mb-1 eyebrow select-none">{heading}</p>}
            <p className="font-serif text-[1.0625rem] leading-relaxed whitespace-pre-wrap">
              {n === 0 && from > 0 && "… "}
              {text.slice(start, first)}
              {first < last && <mark>{text.slice(first, last)}</mark>}
              {text.slice(last, end)}
              {end === to && to < text.length && " …"}
            </p>
          </section>
        );
      })}
    </div>
  );
}

function lineOf(heading: string, text: string, start: number) {
  const before = text.slice(0, start).trimEnd();
  const line = before.lastIndexOf("\n") + 1;
  return before.endsWith(heading.slice(-20)) ? line : start;
}
