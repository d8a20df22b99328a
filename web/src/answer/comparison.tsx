import type { AnswerTable, Run } from "@/api/types";

import { Cited } from "./cited";
import { Table } from "./table";

export function Comparison({ run, table }: { run: Run; table: AnswerTable }) {
  const rows = table.rows.map(({ heading, cells }) => ({
    heading,
    cells: cells.map((cell, position) => <Cited key={position} run={run} statement={cell} />),
  }));
  return <Table label="Comparison" columns={table.columns} rows={rows} />;
}
