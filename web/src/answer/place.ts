import type { Citation, Run } from "@/api/types";

export const place = ({ source, locator }: Pick<Citation, "source" | "locator">) =>
  [source, locator].filter(Boolean).join(" · ");

/** The page that a citation is from, if it is from one. No other scheme ever becomes a link. */
export function pageOf({ source }: Citation) {
  return /^https?:\/\//.test(source) && URL.canParse(source) ? new URL(source) : null;
}

export const withQuotes = ({ answer, citations }: Run) =>
  [
    answer,
    ...citations.map((citation) => `[${citation.n}] ${place(citation)}: “${citation.quote}”`),
  ].join("\n\n");
