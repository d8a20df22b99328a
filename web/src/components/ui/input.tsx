import type { ComponentProps } from "react";

import { cn } from "@/lib/cn";

export const CONTROL =
  "block w-full min-w-0 rounded-lg border border-input bg-card px-3 text-base placeholder:text-muted-foreground focus-visible:-outline-offset-1 disabled:bg-muted disabled:text-muted-foreground sm:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={cn(CONTROL, "h-10", className)} {...props} />;
}

export function Textarea(props: ComponentProps<"textarea">) {
  return <textarea rows={3} className={cn(CONTROL, "py-2 leading-relaxed")} {...props} />;
}
