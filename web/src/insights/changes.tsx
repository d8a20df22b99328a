import type { components } from "@/api/schema";

type Change = components["schemas"]["Change"];

const SHOWN_AT_FIRST = 5;
const WORDS = {
  contradicted: "The source now says otherwise",
  changed: "Changed",
  new_row: "New row",
  gone_row: "Row removed",
};

/** What a filling changed, with the clause before and after. */
export function Changes({ changes }: { changes: Change[] }) {
  const items = changes.map((change, at) => <Item key={at} change={change} />);
  const rest = items.splice(SHOWN_AT_FIRST);
  return (
    <div className="space-y-3 py-2">
      {items}
      {rest.length > 0 && (
        <details className="space-y-3">
          <summary className="cursor-pointer text-primary">{rest.length} more</summary>
          {rest}
        </details>
      )}
    </div>
  );
}

function Item({ change: { kind, row, column, before, after } }: { change: Change }) {
  return (
    <div className="space-y-1.5">
      <p>
        <span className="text-muted-foreground">{WORDS[kind]}:</span>{" "}
        <span className="font-medium">{[row, column].filter(Boolean).join(", ")}</span>
      </p>
      {after && (
        <div className="grid gap-2 sm:grid-cols-2">
          <Side name={kind === "contradicted" ? "Confirmed" : "Was"} said={before} />
          <Side name="Now" said={after} />
        </div>
      )}
    </div>
  );
}

function Side({ name, said }: { name: string; said: Change["before"] }) {
  return (
    <figure className="min-w-0 space-y-1 rounded-lg bg-muted px-3 py-2">
      <figcaption>
        <span className="mr-1 eyebrow">{name}</span>{" "}
        {said ? <b>{said.value}</b> : "From a document that has been removed"}
      </figcaption>
      {said?.quote && (
        <>
          <blockquote className="font-serif leading-relaxed">{said.quote}</blockquote>
          <p className="text-xs text-muted-foreground">
            {[said.source, said.locator].filter(Boolean).join(", ")}
          </p>
        </>
      )}
    </figure>
  );
}
