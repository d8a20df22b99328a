import { PenLine } from "lucide-react";

import { Badge } from "@/components/ui/badge";

import { Prose } from "./prose";

export function Draft({ text }: { text: string }) {
  return (
    <section
      aria-label="Draft"
      aria-busy
      className="space-y-2 rounded-2xl border border-dashed border-warning/60 p-4 text-muted-foreground"
    >
      <Badge tone="warning">
        <PenLine /> Draft, not yet checked
      </Badge>
      {sectionsOf(text).map(({ heading, sentences }, index) => (
        <Prose key={index} heading={heading}>
          {sentences.map((sentence, index) => (
            <li key={index}>{sentence}</li>
          ))}
        </Prose>
      ))}
    </section>
  );
}

/** The server writes a draft as "## heading" and "- sentence" lines. */
function sectionsOf(draft: string) {
  return draft.split(/^(?=## )/m).map((section) => {
    const lines = section.split("\n").filter(Boolean);
    const heading = section.startsWith("## ") ? (lines.shift()?.slice(3) ?? null) : null;
    return { heading, sentences: lines.map((line) => line.replace(/^- /, "")) };
  });
}
