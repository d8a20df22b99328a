import { Columns3 } from "lucide-react";
import { useState } from "react";

import { useRefresh } from "@/api/queries";
import { DialogForm } from "@/components/dialog-form";
import { useSession } from "@/session/session";

import { Editor } from "../editor";
import { type Grid, ofGrid } from "../types";
import { ColumnsField } from "./columns-field";
import { asLines, draftOf } from "./drafts";

export function EditColumns({ grid }: { grid: Grid }) {
  return (
    <Editor
      icon={Columns3}
      opener="Columns"
      title="Change the columns"
      about="The others keep their answers. A retired column’s come back with its question."
      disabled={grid.status === "filling"}
    >
      {(close) => <Form grid={grid} onSaved={close} />}
    </Editor>
  );
}

function Form({ grid, onSaved }: { grid: Grid; onSaved: () => void }) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const [drafts, setDrafts] = useState(() => grid.questions.map(draftOf));

  async function save() {
    const body = { questions: asLines(drafts) };
    await api.PATCH("/api/v1/grids/{grid_id}", { ...ofGrid(grid.id), body });
    await refresh();
    onSaved();
  }

  return (
    <DialogForm verb="Save" onSubmit={save}>
      <ColumnsField
        named={grid.folder === null ? grid.columns : []}
        drafts={drafts}
        onChange={setDrafts}
      />
    </DialogForm>
  );
}
