import { ArrowDown, ArrowUp, ChartNoAxesColumn } from "lucide-react";
import { type ReactNode, useRef } from "react";

import { cn } from "@/lib/cn";

import type { Order } from "../arrange";
import { Curve, rightOf } from "../columns/curve";

const NARROWEST = 90;
const WIDEST = 900;
const STEPS: Record<string, number> = { ArrowLeft: -20, ArrowRight: 20 };

export interface Head {
  heading: string;
  text: string;
  /** Among all the columns: the row's own, and then the questions. */
  position: number;
  width: number;
  type?: string | null;
  outcomes?: boolean[];
  onAbout?: () => void;
}

interface Props extends Head {
  order: Order | null;
  onOrder: (order: Order | null) => void;
  onResize: (width: number) => void;
  children?: ReactNode;
}

export function Heading({
  heading,
  text,
  type,
  position,
  width,
  outcomes = [],
  order,
  children,
  ...on
}: Props) {
  const mine = order?.position === position ? order : null;
  const Arrow = mine?.descending ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      style={{ width }}
      aria-sort={mine ? (mine.descending ? "descending" : "ascending") : undefined}
      className={cn(
        "border-b bg-muted p-0 font-medium",
        position === 0 ? "sticky left-0 z-10 border-r" : "relative",
      )}
    >
      <div className="flex h-12 items-center">
        {children}
        <button
          title={type ? `${text} (${type})` : text}
          onClick={() =>
            on.onOrder(mine?.descending ? null : { position, descending: mine !== null })
          }
          className="flex h-full min-w-0 flex-1 items-center gap-1.5 pl-3 text-left -outline-offset-2"
        >
          <span className="min-w-0 text-[0.8125rem] leading-tight">
            <span className={type ? "block truncate" : "line-clamp-2"}>{heading}</span>
            <span aria-hidden className="block truncate text-xs font-normal text-muted-foreground">
              {type} {outcomes.length > 0 && `· ${rightOf(outcomes)}`}
            </span>
          </span>
          {mine && <Arrow className="text-primary" />}
        </button>
        {on.onAbout && (
          <button
            aria-label={`About ${heading}`}
            title="Its values, and what it has learned"
            onClick={on.onAbout}
            className="mr-2 grid h-8 w-9 shrink-0 place-items-center rounded-lg text-muted-foreground hover:bg-card"
          >
            {outcomes.length > 1 ? (
              <Curve outcomes={outcomes} className="h-4 w-7" />
            ) : (
              <ChartNoAxesColumn />
            )}
          </button>
        )}
      </div>
      <Edge heading={heading} width={width} onResize={on.onResize} />
    </th>
  );
}

function Edge({ heading, width, onResize }: Pick<Props, "heading" | "width" | "onResize">) {
  const origin = useRef(0);
  const resize = (to: number) => onResize(Math.min(Math.max(to, NARROWEST), WIDEST));
  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label={`Width of ${heading}`}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={NARROWEST}
      aria-valuemax={WIDEST}
      onKeyDown={({ key }) => resize(width + (STEPS[key] ?? 0))}
      onPointerDown={({ currentTarget, pointerId, clientX }) => {
        currentTarget.setPointerCapture(pointerId);
        origin.current = clientX - width;
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) && resize(clientX - origin.current)
      }
      className="absolute inset-y-0 right-0 w-1.5 cursor-col-resize touch-none -outline-offset-2 hover:bg-primary/40"
    />
  );
}
