import type { QueryResult } from "@/api/types";

import { headings, isNumeric, written } from "./result";
import { Table } from "./table";

export function ResultTable({ result }: { result: QueryResult }) {
  const rows = result.rows.map((row) => ({
    cells: row.map((cell, position) => written(cell, result.units[position])),
  }));
  return (
    <Table
      label="Result of the query"
      columns={headings(result)}
      rows={rows}
      isNumeric={(position) => isNumeric(result, position)}
      className="max-h-96"
    />
  );
}
