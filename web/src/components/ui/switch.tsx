import type { ComponentProps } from "react";

export function Switch({ on, ...props }: ComponentProps<"button"> & { on: boolean }) {
  return (
    <button
      role="switch"
      aria-checked={on}
      className="group h-6 w-11 shrink-0 rounded-full bg-muted-foreground/70 p-0.5 transition-colors aria-checked:bg-primary"
      {...props}
    >
      <span className="block size-5 rounded-full bg-card transition-transform group-aria-checked:translate-x-5" />
    </button>
  );
}
