import type { Citation, Run } from "@/api/types";

export const place = ({ source, locator }: Pick<Citation, "source" | "locator">) =>
  [source, locator].filter(Boolean).join(" · ");

/** The page that a citation is from, if it is from one. No other scheme ever becomes a link. */
export function pageOf({ source }: Citation) {
  return /^https?:\/\//.test(source) && URL.canParse(source) ? new URL(source) : null;
}

const warning = ({ feedback }: Run) =>
  feedback?.verdict === "bad"
    ? [
        "Marked as wrong.",
        feedback.answer && `The right answer: ${feedback.answer}`,
        feedback.note && `Note: ${feedback.note}`,
      ].filter(Boolean)
    : [];

export const withQuotes = (run: Run) =>
  [
    ...warning(run),
    run.answer,
    ...run.citations.map((citation) => `[${citation.n}] ${place(citation)}: “${citation.quote}”`),
  ].join("\n\n");
