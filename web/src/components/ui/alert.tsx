import type { ComponentProps } from "react";

import { cn } from "@/lib/cn";

import { type Tone, TONES } from "./badge";

export function Alert({
  className,
  tone = "destructive",
  ...props
}: ComponentProps<"div"> & { tone?: Tone }) {
  return (
    <div
      role="alert"
      className={cn("rounded-xl px-4 py-3 leading-relaxed", TONES[tone], className)}
      {...props}
    />
  );
}
