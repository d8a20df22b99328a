const HIDDEN = /[^\P{Cc}\n]|[\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** With escapes for the characters that would hide, or would hide or reorder others. */
const visible = (text: string) =>
  text.replace(HIDDEN, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);

/** Nothing is left out or shortened, since this is what an approval covers. */
export function ExactArguments({ args }: { args: Record<string, unknown> }) {
  const entries = Object.entries(args);
  if (entries.length === 0) return <p className="text-muted-foreground">No arguments.</p>;
  return (
    <dl className="grid gap-x-4 gap-y-1.5 sm:grid-cols-[auto_1fr]">
      {entries.map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-muted-foreground">{visible(name)}</dt>
          <dd className="min-w-0 font-mono text-[0.8125rem] leading-5 wrap-anywhere whitespace-pre-wrap">
            {visible(typeof value === "string" && value ? value : JSON.stringify(value))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
