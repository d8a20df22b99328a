import { ArrowRight } from "lucide-react";

import { MAX_USER_CHARS } from "@/api/limits";
import { Logo } from "@/components/logo";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { STAGES } from "@/run/stages";

export function SignIn({ onSignIn }: { onSignIn: (user: string) => void }) {
  const submit = (form: FormData) =>
    onSignIn(
      String(form.get("name"))
        .replace(/\p{Cc}/gu, " ")
        .trim(),
    );

  return (
    <main className="grid min-h-dvh lg:grid-cols-2">
      <form action={submit} className="m-auto w-full max-w-sm px-6 py-14">
        <Logo />
        <h1 className="mt-10 font-serif text-4xl tracking-tight">Sign in</h1>
        <p className="mt-2 leading-relaxed text-muted-foreground">
          Any name will do, and there is no password. Each name has its own library, history and
          memory.
        </p>
        <label htmlFor="name" className="mt-8 mb-2 block font-medium">
          Your name
        </label>
        <Input
          id="name"
          name="name"
          required
          autoFocus
          autoComplete="username"
          pattern=".*\S.*"
          maxLength={MAX_USER_CHARS}
        />
        <Button className="mt-3 h-10 w-full">
          Continue <ArrowRight />
        </Button>
        <p className="mt-4 text-xs text-muted-foreground">
          To see what you did on the command line, sign in as “default”.
        </p>
      </form>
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
