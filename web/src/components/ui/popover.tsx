import * as Primitive from "@radix-ui/react-popover";
import type { ComponentProps } from "react";

import { cn } from "@/lib/cn";

export { Root as Popover, Trigger as PopoverTrigger } from "@radix-ui/react-popover";

export function PopoverContent({ className, ...props }: ComponentProps<typeof Primitive.Content>) {
  return (
    <Primitive.Portal>
      <Primitive.Content
        align="start"
        sideOffset={8}
        collisionPadding={12}
        className={cn("z-50 rounded-xl border bg-card p-2 shadow-xl outline-none", className)}
        {...props}
      />
    </Primitive.Portal>
  );
}
