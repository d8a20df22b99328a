import { Plus } from "lucide-react";
import { useState } from "react";

import { bodyOf } from "@/api/client";
import { useSources } from "@/api/queries";
import { SourcePicker, usePickedSources } from "@/chat/source-picker";
import { DialogForm } from "@/components/dialog-form";
import { Field } from "@/components/field";
import { Segments } from "@/components/segments";
import { Alert } from "@/components/ui/alert";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { counted } from "@/lib/format";
import { useSession } from "@/session/session";

import { ColumnsField } from "./columns/columns-field";
import { asLines, draftOf } from "./columns/drafts";
import { Editor } from "./editor";
import { asForm, FileField } from "./file-field";
import type { Grid, Rows } from "./types";

const ORIGINS = [
  { value: "file", label: "A spreadsheet" },
  { value: "folder", label: "A folder of the library" },
] as const;

export type Table = Rows & { name: string };

export function NewGrid({ onMade }: { onMade: (grid: Grid) => Promise<void> }) {
  return (
    <Editor
      icon={Plus}
      variant="default"
      size="default"
      opener="New grid"
      title="New grid"
      about="Nothing is spent until you fill it."
    >
      {() => <Form onMade={onMade} />}
    </Editor>
  );
}

function Form({ onMade }: { onMade: (grid: Grid) => Promise<void> }) {
  const { api } = useSession();
  const [origin, setOrigin] = useState<"file" | "folder">("file");
  const [table, setTable] = useState<Table | null>(null);
  const [drafts, setDrafts] = useState(() => [draftOf()]);
  const [sources, pick] = usePickedSources();

  async function make(valueOf: (name: string) => string) {
    const folder = valueOf("folder");
    const rows =
      origin === "file" && table
        ? { name: table.name, columns: table.columns, rows: table.rows, sources }
        : { name: folder || "Library", folder };
    const body = {
      ...rows,
      name: valueOf("name") || rows.name.slice(0, 200),
      questions: asLines(drafts),
    };
    await onMade(await bodyOf(api.POST("/api/v1/grids", { body })));
  }

  return (
    <DialogForm verb="Make the grid" ready={origin === "folder" || table !== null} onSubmit={make}>
      <Segments
        label="Where the rows come from"
        options={ORIGINS}
        value={origin}
        onChange={setOrigin}
      />
      {origin === "file" ? <RowsFile table={table} onRead={setTable} /> : <FolderField />}
      <ColumnsField
        named={(origin === "file" && table?.columns) || []}
        drafts={drafts}
        onChange={setDrafts}
      />
      <Field label="Name" optional>
        {(control) => <Input {...control} name="name" maxLength={200} />}
      </Field>
      {origin === "file" && (
        <div className="flex items-center gap-2 text-muted-foreground">
          It reads <SourcePicker picked={sources} onPick={pick} />
        </div>
      )}
    </DialogForm>
  );
}

export function RowsFile({
  label = "Rows",
  table,
  onRead,
}: {
  label?: string;
  table: Table | null;
  onRead: (table: Table | null) => void;
}) {
  const { api } = useSession();
  const [error, setError] = useState<Error | null>(null);

  async function read(file?: File) {
    onRead(null);
    setError(null);
    if (!file) return;
    const call = api.POST("/api/v1/grids/rows", asForm(file));
    const name = file.name.replace(/(?<=.)\.[^.]*$/, "");
    await bodyOf(call).then((rows) => onRead({ ...rows, name }), setError);
  }

  const hint = table
    ? [`${counted(table.rows.length, "row")}.`, ...table.notes].join(" ")
    : "A CSV or XLSX file with a header.";
  return (
    <>
      <FileField
        label={label}
        hint={hint}
        accept=".csv,.tsv,.xlsx,.xlsm,.xls,.ods"
        onPick={([file]) => read(file)}
      />
      {error && <Alert>{error.message}</Alert>}
    </>
  );
}

function FolderField() {
  const { data: sources = [] } = useSources();
  const folders = new Set(
    sources.flatMap(({ source }) =>
      [...source.matchAll(/\//g)].map(({ index }) => source.slice(0, index)),
    ),
  );
  return (
    <Field label="Folder" hint="Each document or subfolder is a row, and reads only its own files.">
      {(control) => (
        <Select {...control} name="folder">
          <option value="">The top of the library</option>
          {[...folders].sort().map((folder) => (
            <option key={folder}>{folder}</option>
          ))}
        </Select>
      )}
    </Field>
  );
}
