import * as Primitive from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import type { ComponentProps } from "react";

import { cn } from "@/lib/cn";

import { Button } from "./button";

export {
  Root as Dialog,
  Close as DialogClose,
  Trigger as DialogTrigger,
} from "@radix-ui/react-dialog";

const PLACES = {
  center:
    "top-1/2 left-1/2 max-h-dvh w-[calc(100%-2rem)] max-w-md -translate-1/2 gap-3 overflow-y-auto rounded-2xl border p-6",
  right: "inset-y-0 right-0 w-full max-w-xl animate-slide-in border-l [--slide-from:2rem]",
  left: "inset-y-0 left-0 w-72 animate-slide-in [--slide-from:-2rem]",
};

type ContentProps = ComponentProps<typeof Primitive.Content> & { place?: keyof typeof PLACES };

export function DialogContent({ className, children, place = "center", ...props }: ContentProps) {
  return (
    <Primitive.Portal>
      <Primitive.Overlay className="fixed inset-0 z-40 bg-black/40" />
      <Primitive.Content
        className={cn(
          "fixed z-50 flex flex-col bg-card text-foreground shadow-2xl outline-none",
          PLACES[place],
          className,
        )}
        {...props}
      >
        {children}
        <Primitive.Close asChild>
          <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-3 right-3">
            <X />
          </Button>
        </Primitive.Close>
      </Primitive.Content>
    </Primitive.Portal>
  );
}

export function DialogTitle({ className, ...props }: ComponentProps<typeof Primitive.Title>) {
  return (
    <Primitive.Title
      className={cn("pr-8 font-serif text-2xl leading-tight", className)}
      {...props}
    />
  );
}

export function DialogDescription(props: ComponentProps<typeof Primitive.Description>) {
  return <Primitive.Description className="leading-relaxed text-muted-foreground" {...props} />;
}
