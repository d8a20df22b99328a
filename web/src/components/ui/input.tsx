import type { ComponentProps } from "react";

import { cn } from "@/lib/cn";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return (
    <input
      className={cn(
        "h-10 w-full min-w-0 rounded-lg border border-input bg-card px-3 text-base placeholder:text-muted-foreground focus-visible:-outline-offset-1 sm:text-sm",
        className,
      )}
      {...props}
    />
  );
}
