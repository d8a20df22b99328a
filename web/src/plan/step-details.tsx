import { place } from "@/answer/place";
import type { Step } from "@/api/types";
import { Facts } from "@/components/facts";
import { DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { pagesRead, percent } from "@/lib/format";
import { spending } from "@/run/spending";

import { Arguments } from "./arguments";

export function StepDetails({ step }: { step: Step }) {
  const evidence = step.outcome?.findings.flatMap((finding) => finding.evidence) ?? [];
  const [reading] = step.readings;
  const quotes = evidence.map((found, index) => (
    <figure key={index} className="mb-3 border-l-3 border-mark pl-3">
      <blockquote className="font-serif text-base">{found.quote}</blockquote>
      <figcaption className="text-xs text-muted-foreground">{place(found)}</figcaption>
    </figure>
  ));
  const facts = {
    Inputs: <Arguments args={step.inputs ?? step.args} />,
    Needs: step.needs.join(", "),
    "Done when": step.check,
    Result: step.result,
    Why: reading?.reason,
    Read: reading && pagesRead(reading.read),
    Confidence: reading && percent(reading.confidence),
    "Paid for by": step.reused_from !== null && `Branch ${step.reused_from}`,
    "Critic’s confidence": step.confidence !== null && percent(step.confidence),
    Problem: step.problem,
    Quotes: quotes.length > 0 && quotes,
    Attempts: step.attempts,
    Spent: step.usage.seconds > 0 && spending(step.usage),
  };

  return (
    <>
      <div className="space-y-1 border-b px-6 py-5">
        <p className="eyebrow">
          Step {step.id} · {step.tool} · {step.status}
        </p>
        <DialogTitle>{step.label}</DialogTitle>
        <DialogDescription>{step.why}</DialogDescription>
      </div>
      <Facts facts={facts} />
    </>
  );
}
