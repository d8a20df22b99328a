const SLOT = /(\{\w{1,30}\})/;

export const slotsIn = (text: string) => [
  ...new Set(text.split(SLOT).filter((_, index) => index % 2)),
];

/** Text whose `{slots}` stand out. */
export function Wording({ text }: { text: string }) {
  return text.split(SLOT).map((piece, index) =>
    index % 2 ? (
      <span
        key={index}
        className="rounded-md border border-memory/30 bg-memory-soft px-1 font-sans text-[0.85em] font-medium whitespace-nowrap text-memory"
      >
        {piece}
      </span>
    ) : (
      piece
    ),
  );
}
