import type { ReactNode } from "react";

import { Logo } from "@/components/logo";
import { STAGES } from "@/run/stages";

export function SignIn({ children }: { children: ReactNode }) {
  return (
    <main className="grid min-h-dvh lg:grid-cols-2">
      <div className="m-auto w-full max-w-sm px-6 py-14">
        <Logo />
        <h1 className="mt-10 mb-2 font-serif text-4xl tracking-tight">Sign in</h1>
        {children}
      </div>
      <section aria-label="How it works" className="dark flex bg-sidebar text-foreground">
        <div className="m-auto max-w-lg px-6 py-14">
          <p className="font-serif text-4xl leading-tight tracking-tight sm:text-5xl sm:leading-[1.15]">
            Research that <mark>shows its sources</mark> and remembers what worked.
          </p>
          <ol className="mt-10 space-y-5">
            {STAGES.map(({ label, about, icon: Icon }) => (
              <li key={label} className="flex items-center gap-4">
                <span className="rounded-full border border-input p-2.5 text-primary">
                  <Icon />
                </span>
                <p className="text-muted-foreground">
                  <strong className="block font-medium text-foreground">{label}</strong> {about}
                </p>
              </li>
            ))}
          </ol>
        </div>
      </section>
    </main>
  );
}
