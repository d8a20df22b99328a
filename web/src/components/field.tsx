import { type ReactNode, useId } from "react";

interface Props {
  label: string;
  optional?: boolean;
  hint?: ReactNode;
  /** Is given what ties a control to its label and hint. */
  children: (control: { id: string; "aria-describedby"?: string }) => ReactNode;
}

export function Field({ label, optional, hint, children }: Props) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="min-w-0 flex-1 space-y-2">
      <label htmlFor={id} className="block font-medium">
        {label} {optional && <span className="font-normal text-muted-foreground">(optional)</span>}
      </label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-xs leading-relaxed text-muted-foreground">
          {hint}
        </p>
      )}
    </div>
  );
}
