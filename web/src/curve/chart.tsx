import type { Point } from "@/api/types";
import { cn } from "@/lib/cn";
import { number } from "@/lib/format";
import { useWidth } from "@/lib/use-width";

import { figure, type Measure, span } from "./measures";

const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [104, 8, 84, 40, 5];

interface Props {
  measure: Measure;
  points: Point[];
  /** The point under the pointer, in this chart or in one beside it. */
  marked?: Point;
  onMark: (point?: Point) => void;
}

/** One measure over two or more points: its figure in the later half, and a line through them all. */
export function Chart({ measure, points, marked, onMark }: Props) {
  const { label, of, format } = measure;
  const [frame, width] = useWidth();
  const half = Math.floor(points.length / 2);
  const [earlier, later] = [points.slice(0, half), marked ? [marked] : points.slice(half)];

  const known = points.flatMap((point, index) => {
    const value = of(point);
    return value === null ? [] : [{ point, index, value }];
  });
  const top = measure.top ?? roundedUp(Math.max(...known.map(({ value }) => value), 1));
  const gap = (width - LEFT - RIGHT) / Math.max(points.length - 1, 1);
  const x = (index: number) => LEFT + index * gap;
  const y = (value: number) => BOTTOM - (value / top) * (BOTTOM - TOP);
  const line = known.map(({ index, value }) => `${x(index)},${y(value)}`).join(" ");

  return (
    <figure className="min-w-0 px-5 py-4">
      <figcaption>
        <span className="block font-medium">{label}</span>
        <span className="mt-1 flex items-center gap-3">
          <span className="shrink-0 font-serif text-4xl leading-10 tracking-tight">
            {figure(later, measure)}
          </span>{" "}
          <span className="pb-1.5 text-xs text-muted-foreground">
            in {span(later)}{" "}
            {!marked && (
              <span className="block">
                {figure(earlier, measure)} in {span(earlier)}
              </span>
            )}
          </span>
        </span>
      </figcaption>
      <div ref={frame} style={{ height: HEIGHT }} className="mt-2">
        {width > 0 && (
          <svg
            role="img"
            aria-label={`${label} over ${span(points)}. The table below has each figure.`}
            height={HEIGHT}
            className={cn("w-full overflow-visible text-[0.6875rem] tabular-nums", measure.ink)}
            onPointerMove={({ clientX, currentTarget }) => {
              const along = clientX - currentTarget.getBoundingClientRect().left - LEFT;
              onMark(points[Math.round(along / gap)]);
            }}
            onPointerLeave={() => onMark()}
          >
            <g className="fill-muted-foreground" textAnchor="end">
              {[0, top / 2, top].map((value) => (
                <g key={value} transform={`translate(0 ${y(value)})`}>
                  <line x1={LEFT} x2={width - RIGHT} className="stroke-border" />
                  <text x={LEFT - 8} y={4}>
                    {value < 1000 ? format(value) : `${value / 1000}k`}
                  </text>
                </g>
              ))}
              <text x={LEFT} y={HEIGHT - 2} textAnchor="start">
                Run 1
              </text>
              <text x={width - RIGHT} y={HEIGHT - 2}>
                Run {number(points.at(-1)?.last_run ?? 0)}
              </text>
            </g>
            <polygon
              points={`${x(known[0]?.index ?? 0)},${BOTTOM} ${line} ${x(known.at(-1)?.index ?? 0)},${BOTTOM}`}
              className="fill-current opacity-10"
            />
            <polyline
              points={line}
              strokeLinejoin="round"
              className="fill-none stroke-current stroke-2"
            />
            {known.map(({ point, index, value }) => (
              <circle
                key={index}
                cx={x(index)}
                cy={y(value)}
                r={point === (marked ?? known.at(-1)?.point) ? 4 : 2}
                className="fill-current"
              />
            ))}
          </svg>
        )}
      </div>
    </figure>
  );
}

/** To one significant figure: 730 gives 800. */
function roundedUp(value: number) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}
