import type { Citation, Run } from "@/api/types";

export const place = ({ source, locator }: Pick<Citation, "source" | "locator">) =>
  [source, locator].filter(Boolean).join(" · ");

export const withQuotes = ({ answer, citations }: Run) =>
  [
    answer,
    ...citations.map((citation) => `[${citation.n}] ${place(citation)}: “${citation.quote}”`),
  ].join("\n\n");
