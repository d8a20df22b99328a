import { Plus } from "lucide-react";
import { useState } from "react";

import { bodyOf } from "@/api/client";
import { useSources } from "@/api/queries";
import { SourcePicker, usePickedSources } from "@/chat/source-picker";
import { DialogForm } from "@/components/dialog-form";
import { Field } from "@/components/field";
import { Segments } from "@/components/segments";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { counted } from "@/lib/format";
import { useSession } from "@/session/session";

import { QuestionsField } from "./questions-field";
import type { Grid, Rows } from "./types";

const ORIGINS = [
  { value: "file", label: "A spreadsheet" },
  { value: "folder", label: "A folder of the library" },
] as const;
const FOLDER_COLUMNS = ["name", "path"];

type Table = Rows & { name: string };

export function NewGrid({ onMade }: { onMade: (grid: Grid) => Promise<void> }) {
  return (
    <Dialog>
      <DialogTrigger asChild>
        <Button>
          <Plus /> New grid
        </Button>
      </DialogTrigger>
      <DialogContent className="max-w-xl">
        <DialogTitle>New grid</DialogTitle>
        <DialogDescription>Nothing is spent until you fill it.</DialogDescription>
        <Form onMade={onMade} />
      </DialogContent>
    </Dialog>
  );
}

function Form({ onMade }: { onMade: (grid: Grid) => Promise<void> }) {
  const { api } = useSession();
  const [origin, setOrigin] = useState<"file" | "folder">("file");
  const [table, setTable] = useState<Table | null>(null);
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
      questions: valueOf("questions").split("\n"),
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
      <QuestionsField columns={origin === "file" ? (table?.columns ?? []) : FOLDER_COLUMNS} />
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

function RowsFile({
  table,
  onRead,
}: {
  table: Table | null;
  onRead: (table: Table | null) => void;
}) {
  const { api } = useSession();
  const [error, setError] = useState<Error | null>(null);

  async function read(file?: File) {
    onRead(null);
    setError(null);
    if (!file) return;
    const form = new FormData();
    form.append("file", file);
    const call = api.POST("/api/v1/grids/rows", { body: { file: "" }, bodySerializer: () => form });
    const name = file.name.replace(/(?<=.)\.[^.]*$/, "");
    await bodyOf(call).then((rows) => onRead({ ...rows, name }), setError);
  }

  const hint = table
    ? [`${counted(table.rows.length, "row")}.`, ...table.notes].join(" ")
    : "A CSV or XLSX file with a header.";
  return (
    <>
      <Field label="Rows" hint={hint}>
        {(control) => (
          <Input
            {...control}
            type="file"
            accept=".csv,.tsv,.xlsx,.xlsm,.xls,.ods"
            onChange={(event) => read(event.target.files?.[0])}
            className="py-2 file:mr-3 file:font-medium file:text-primary"
          />
        )}
      </Field>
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
