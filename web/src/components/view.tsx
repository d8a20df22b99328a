import type { ReactNode } from "react";

interface Props {
  title: string;
  about?: string;
  children: ReactNode;
}

/** The frame of every page but the chat. */
export function View({ title, about, children }: Props) {
  return (
    <div className="mx-auto w-full max-w-4xl space-y-5 px-4 py-8 sm:px-8 sm:py-12">
      <header className="pb-2">
        <h1 className="font-serif text-4xl tracking-tight">{title}</h1>
        {about && <p className="mt-2 max-w-2xl leading-relaxed text-muted-foreground">{about}</p>}
      </header>
      {children}
    </div>
  );
}
