import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";

import { cn } from "@/lib/cn";

import { CONTROL } from "./input";

export function Select(props: ComponentProps<"select">) {
  return (
    <div className="relative">
      <select className={cn(CONTROL, "h-10 appearance-none pr-9")} {...props} />
      <ChevronDown className="pointer-events-none absolute top-3 right-3 text-muted-foreground" />
    </div>
  );
}
