import { Fragment } from "react";

import { place } from "@/answer/place";
import type { Step } from "@/api/types";
import { DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { spending } from "@/run/spending";

import { Arguments } from "./arguments";

export function StepDetails({ step }: { step: Step }) {
  const evidence = step.outcome?.findings.flatMap((finding) => finding.evidence) ?? [];
  const quotes = evidence.map((found, index) => (
    <figure key={index} className="mb-3 border-l-3 border-mark pl-3">
      <blockquote className="font-serif text-base">{found.quote}</blockquote>
      <figcaption className="text-xs text-muted-foreground">{place(found)}</figcaption>
    </figure>
  ));
  const facts = Object.entries({
    Inputs: <Arguments args={step.inputs ?? step.args} />,
    Needs: step.needs.join(", "),
    "Done when": step.check,
    Result: step.result,
    Problem: step.problem,
    Quotes: quotes.length > 0 && quotes,
    Attempts: step.attempts,
    Spent: step.usage.seconds > 0 && spending(step.usage),
  }).filter(([, value]) => value);

  return (
    <>
      <div className="space-y-1 border-b px-6 py-5">
        <p className="eyebrow">
          Step {step.id} · {step.tool} · {step.status}
        </p>
        <DialogTitle>{step.label}</DialogTitle>
        <DialogDescription>{step.why}</DialogDescription>
      </div>
      <dl
        tabIndex={0}
        className="grid flex-1 grid-cols-[5.5rem_1fr] content-start items-baseline gap-4 overflow-y-auto p-6 outline-none"
      >
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt className="eyebrow">{name}</dt>
            <dd className="leading-relaxed whitespace-pre-line">{value}</dd>
          </Fragment>
        ))}
      </dl>
    </>
  );
}
