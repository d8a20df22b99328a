import type { ReactNode } from "react";

interface Props {
  title: string;
  about?: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** The frame of every page but the chat. */
export function View({ title, about, actions, children }: Props) {
  return (
    <div className="mx-auto w-full max-w-4xl space-y-5 px-4 py-8 sm:px-8 sm:py-12">
      <header className="grid items-center gap-x-4 pb-2 sm:grid-cols-[1fr_auto]">
        <h1 className="font-serif text-4xl tracking-tight">{title}</h1>
        {about && (
          <p className="col-span-full mt-2 max-w-2xl leading-relaxed text-muted-foreground">
            {about}
          </p>
        )}
        {actions && (
          <div className="flex flex-wrap gap-2 *:grow max-sm:mt-4 sm:col-start-2 sm:row-start-1">
            {actions}
          </div>
        )}
      </header>
      {children}
    </div>
  );
}
