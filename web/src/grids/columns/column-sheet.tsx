import { ofMemory } from "@/api/client";
import { MAX_MEMORY_CHARS } from "@/api/limits";
import { useRefresh } from "@/api/queries";
import { Field } from "@/components/field";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogDescription, DialogTitle } from "@/components/ui/dialog";
import { Textarea } from "@/components/ui/input";
import { counted, number } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { countsOf, type Only } from "../arrange";
import { nameOf } from "../cells";
import type { Learning, Place, Question, Sheet } from "../types";
import { Curve, rightOf } from "./curve";
import { redoCost } from "./redo";

const VALUES_LISTED = 30;

interface Props {
  sheet: Sheet;
  question: Question;
  learned?: Learning;
  onOnly: (only: Only) => void;
  onOpen: (place: Place) => void;
  onRedo: () => void;
  onClose: () => void;
}

/** What a column holds, and what it has learned. Each choice in it closes it. */
export function ColumnSheet({ sheet, question, learned, onOnly, onOpen, onRedo, onClose }: Props) {
  const column_id = question.id;
  const odd = sheet.lines.filter(({ cells }) => learned?.at_odds.includes(cells[0]?.row_id ?? ""));
  const closing = (act: () => void) => () => {
    onClose();
    act();
  };
  return (
    <Dialog open onOpenChange={onClose}>
      <DialogContent place="right" className="max-w-md">
        <div className="space-y-1 border-b px-6 py-5">
          <DialogTitle>{question.heading}</DialogTitle>
          <DialogDescription>
            {question.text} {question.guideline}
          </DialogDescription>
        </div>
        <div className="flex-1 space-y-6 overflow-y-auto p-6">
          {learned && <Learned learned={learned} />}
          {odd.length > 0 && (
            <section className="space-y-1">
              <h3 className="eyebrow">Confirmed, but at odds with the other reviews</h3>
              {odd.map((line) => (
                <button
                  key={line.row}
                  onClick={closing(() =>
                    onOpen({ row_id: line.cells[0]?.row_id ?? "", column_id }),
                  )}
                  className="block text-left font-medium text-primary underline"
                >
                  {nameOf(line, sheet)}
                </button>
              ))}
            </section>
          )}
          {learned?.redo && sheet.status !== "filling" && (
            <div className="space-y-1">
              <Button variant="outline" onClick={closing(onRedo)}>
                Redo {counted(learned.redo.cells, "unconfirmed cell")}
              </Button>
              <p className="text-xs text-muted-foreground">It takes {redoCost(learned)}.</p>
            </div>
          )}
          <section>
            <h3 className="mb-1 eyebrow">Values</h3>
            {countsOf(sheet.lines, sheet.questions.indexOf(question))
              .slice(0, VALUES_LISTED)
              .map(([value, count]) => (
                <button
                  key={value}
                  onClick={closing(() => onOnly({ column_id, value }))}
                  className="flex w-full gap-3 rounded-lg px-2 py-1.5 text-left hover:bg-muted"
                >
                  <span className="flex-1 truncate">{value}</span>{" "}
                  <span className="text-muted-foreground tabular-nums">{number(count)}</span>
                </button>
              ))}
          </section>
        </div>
      </DialogContent>
    </Dialog>
  );
}

function Learned({ learned }: { learned: Learning }) {
  const { api } = useSession();
  const refresh = useRefresh("memories");
  const { reviewed, outcomes, found, memory_id, guideline } = learned;
  const [guide, busy] = useAction(async (form: FormData) => {
    const body = { text: String(form.get("guideline")) };
    await api.PATCH("/api/v1/memories/{memory_id}", { ...ofMemory(memory_id ?? ""), body });
    await refresh();
  });
  return (
    <section className="space-y-3">
      <h3 className="eyebrow">What it has learned</h3>
      <p className="leading-relaxed">
        {reviewed
          ? `${counted(reviewed, "cell")} reviewed.`
          : "Each cell that you review teaches it."}
        {outcomes.length > 0 && ` It was right on ${rightOf(outcomes)} before it saw them.`}
        {found?.of
          ? ` It finds the clause first in ${found.first} of ${counted(found.of, "reviewed document")} that it had not seen.`
          : null}
      </p>
      {outcomes.length > 1 && <Curve outcomes={outcomes} className="h-16 w-full border-y" />}
      {memory_id && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            guide(new FormData(event.currentTarget));
          }}
          className="space-y-2"
        >
          <Field
            label="Guideline"
            hint="For this question in any grid. No model changes your own words."
          >
            {(control) => (
              <Textarea
                {...control}
                key={guideline}
                name="guideline"
                maxLength={MAX_MEMORY_CHARS}
                defaultValue={guideline}
              />
            )}
          </Field>
          <Button variant="outline" size="sm" disabled={busy}>
            Save the guideline
          </Button>
        </form>
      )}
    </section>
  );
}
