import type { ComponentProps } from "react";

import { cn } from "@/lib/cn";

export const TONES = {
  neutral: "bg-muted text-muted-foreground",
  success: "bg-primary-soft text-primary",
  memory: "bg-memory-soft text-memory",
  warning: "bg-warning-soft text-warning",
  destructive: "bg-destructive-soft text-destructive",
};

export type Tone = keyof typeof TONES;

export function Badge({
  className,
  tone = "neutral",
  ...props
}: ComponentProps<"span"> & { tone?: Tone }) {
  return (
    <span
      className={cn(
        "inline-flex shrink-0 items-center gap-1 rounded-full px-2 py-0.5 font-sans text-xs font-medium whitespace-nowrap [&>svg]:size-3",
        TONES[tone],
        className,
      )}
      {...props}
    />
  );
}
