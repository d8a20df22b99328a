import type { QueryResult } from "@/api/types";

import { ResultTable } from "./result-table";

/** What a citation of a table opens: the query, what was bound to it, and what it gave. */
export function Query({ result }: { result: QueryResult }) {
  return (
    <div className="space-y-4">
      <pre className="rounded-xl bg-muted p-3 text-xs leading-relaxed whitespace-pre-wrap">
        {[result.sql, ...result.parameters.map((value, n) => `$${n + 1} = ${value}`)].join("\n")}
      </pre>
      <ResultTable result={result} />
    </div>
  );
}
