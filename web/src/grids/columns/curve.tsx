const WINDOW = 10;

/** How often it was right before it was reviewed, of the last few reviews, as they came. */
export function Curve({ outcomes, className }: { outcomes: boolean[]; className: string }) {
  const points = outcomes.map((_, index) => {
    const recent = outcomes.slice(Math.max(index + 1 - WINDOW, 0), index + 1);
    return `${index},${1 - recent.filter(Boolean).length / recent.length}`;
  });
  return (
    <svg
      aria-hidden
      viewBox={`0 -0.1 ${Math.max(outcomes.length - 1, 1)} 1.2`}
      preserveAspectRatio="none"
      className={`overflow-visible text-memory ${className}`}
    >
      <polyline
        points={points.join(" ")}
        fill="none"
        stroke="currentColor"
        strokeWidth={2}
        strokeLinejoin="round"
        vectorEffect="non-scaling-stroke"
      />
    </svg>
  );
}

export const rightOf = (outcomes: boolean[]) =>
  `${outcomes.filter(Boolean).length} of ${outcomes.length}`;
