import { Settings2 } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";

import { bodyOf } from "@/api/client";
import { useRefresh } from "@/api/queries";
import { SourcePicker } from "@/chat/source-picker";
import { DialogForm } from "@/components/dialog-form";
import { Field } from "@/components/field";
import { Input } from "@/components/ui/input";
import { counted } from "@/lib/format";
import { useSession } from "@/session/session";

import { Editor } from "./editor";
import { FileField, asForm } from "./file-field";
import { RowsFile, type Table } from "./new-grid";
import { ofGrid, type Sheet } from "./types";

export function SetUp({ sheet }: { sheet: Sheet }) {
  return (
    <Editor
      icon={Settings2}
      opener="Set-up"
      title="Set up the grid"
      about="Its name, its rows, what it reads, and answers that you have settled elsewhere."
      disabled={sheet.status === "filling"}
    >
      {(close) => <Form sheet={sheet} onSaved={close} />}
    </Editor>
  );
}

function Form({ sheet, onSaved }: { sheet: Sheet; onSaved: () => void }) {
  const { api } = useSession();
  const refresh = useRefresh("grids", "sources", "library", "memories");
  const [table, setTable] = useState<Table | null>(null);
  const [documents, setDocuments] = useState<File[]>([]);
  const [[reviewed], setReviewed] = useState<File[]>([]);
  const [sources, pick] = useState<string[] | null>(null);
  const read = sources ?? sheet.source_ids ?? [];

  async function addDocuments() {
    const form = new FormData();
    for (const file of documents)
      form.append("files", file, [sheet.folder, file.name].filter(Boolean).join("/"));
    form.append("same_name", "keep");
    const added = await bodyOf(
      api.POST("/api/v1/sources", { body: {}, bodySerializer: () => form }),
    );
    for (const { source, reason } of added.skipped) toast.warning(`${source}: ${reason}.`);
    setDocuments([]);
  }

  async function save(valueOf: (name: string) => string) {
    if (documents.length && !sheet.watched) await addDocuments();
    const rows = table && [...sheet.lines.map(({ values }) => values), ...fitted(table, sheet)];
    const body = { name: valueOf("name"), rows, sources };
    await api.PATCH("/api/v1/grids/{grid_id}", { ...ofGrid(sheet.id), body });
    setTable(null);
    // A watch lays their rows out itself, and its filling would refuse the change above.
    if (documents.length && sheet.watched) await addDocuments();
    if (reviewed) {
      const sent = { ...ofGrid(sheet.id), ...asForm(reviewed) };
      const { confirmed, notes } = await bodyOf(api.POST("/api/v1/grids/{grid_id}/reviewed", sent));
      toast.success(`The file confirms ${counted(confirmed, "cell")}.`);
      for (const note of notes) toast.warning(note, { duration: Infinity, closeButton: true });
    }
    await refresh();
    onSaved();
  }

  return (
    <DialogForm verb="Save" onSubmit={save}>
      <Field label="Name">
        {(control) => (
          <Input {...control} name="name" required maxLength={200} defaultValue={sheet.name} />
        )}
      </Field>
      {sheet.folder === null && <RowsFile label="More rows" table={table} onRead={setTable} />}
      {sheet.folder !== null && !sheet.on_disk && (
        <FileField label="More documents" hint="Each is a row." multiple onPick={setDocuments} />
      )}
      <FileField
        label="Reviewed answers"
        hint="A workbook or CSV laid out as the export is, or JSON Lines. Their cells are confirmed."
        accept=".xlsx,.xls,.ods,.csv,.tsv,.jsonl"
        onPick={setReviewed}
      />
      <div className="flex flex-wrap items-center gap-2 text-muted-foreground">
        {sheet.folder === null ? "It reads" : "Each row reads its own files, and"}
        <SourcePicker
          picked={read}
          onPick={pick}
          none={sheet.folder === null ? undefined : "No others"}
        />
      </div>
    </DialogForm>
  );
}

/** The new rows, in the grid's own columns. */
function fitted({ columns, rows }: Table, sheet: Sheet) {
  const headings = columns.map((one) => one.toLowerCase());
  const places = sheet.columns.map((one) => headings.indexOf(one.toLowerCase()));
  if (places[0] === -1) throw new Error(`The file has no column “${sheet.columns[0]}”.`);
  // The file may have fewer columns than the grid.
  const given = (row: string[]) => JSON.stringify(row.filter((_, column) => places[column] !== -1));
  const known = new Set(sheet.lines.map(({ values }) => given(values)));
  return rows
    .map((row) => places.map((place) => row[place] ?? ""))
    .filter((row) => !known.has(given(row)));
}
