import type { LucideIcon } from "lucide-react";

import { Button } from "./ui/button";

interface Props<Value> {
  label: string;
  options: readonly { value: Value; label: string; icon?: LucideIcon }[];
  value: Value | undefined;
  onChange: (value: Value) => void;
}

/** A row of buttons, of which one is chosen. */
export function Segments<Value>({ label, options, value, onChange }: Props<Value>) {
  return (
    <div
      role="group"
      aria-label={label}
      className="inline-flex flex-wrap rounded-xl bg-muted p-1 sm:gap-1"
    >
      {options.map(({ value: option, label, icon: Icon }) => (
        <Button
          key={label}
          type="button"
          variant="ghost"
          size="sm"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="grow aria-pressed:bg-card aria-pressed:text-foreground aria-pressed:shadow-card max-sm:px-2"
        >
          {Icon && <Icon />} {label}
        </Button>
      ))}
    </div>
  );
}
