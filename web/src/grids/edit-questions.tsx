import { Pencil } from "lucide-react";
import { useState } from "react";

import { useRefresh } from "@/api/queries";
import { DialogForm } from "@/components/dialog-form";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { useSession } from "@/session/session";

import { QuestionsField } from "./questions-field";
import { type Grid, ofGrid, type Question } from "./types";

export function EditQuestions({ grid }: { grid: Grid }) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const [open, setOpen] = useState(false);
  const lines = grid.questions.flatMap(asLines);

  async function save(valueOf: (name: string) => string) {
    const body = { questions: valueOf("questions").split("\n") };
    await api.PATCH("/api/v1/grids/{grid_id}", { ...ofGrid(grid.id), body });
    await refresh();
    setOpen(false);
  }

  return (
    <Dialog open={open} onOpenChange={setOpen}>
      <DialogTrigger asChild>
        <Button variant="ghost" size="sm" disabled={grid.status === "filling"}>
          <Pencil /> Questions
        </Button>
      </DialogTrigger>
      <DialogContent className="max-w-xl">
        <DialogTitle>Change the questions</DialogTitle>
        <DialogDescription>
          Those that stay the same keep their answers, even under a new heading.
        </DialogDescription>
        <DialogForm verb="Save" onSubmit={save}>
          <QuestionsField columns={grid.columns} initial={lines.join("\n")} />
        </DialogForm>
      </DialogContent>
    </Dialog>
  );
}

function asLines({ heading, text, type, type_is_set, choices, guideline }: Question) {
  const settings = [
    type_is_set && choices.length === 0 && `type: ${type}`,
    choices.length > 0 && `choices: ${choices.join("; ")}`,
    guideline && `guideline: ${guideline}`,
  ];
  return [
    heading === text ? text : `${heading} | ${text}`,
    ...settings.filter(Boolean).map((setting) => `  ${setting}`),
  ];
}
