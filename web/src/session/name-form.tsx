import { ArrowRight } from "lucide-react";

import { MAX_USER_CHARS } from "@/api/limits";
import { Field } from "@/components/field";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";

export function NameForm({ onName }: { onName: (name: string) => void }) {
  const submit = (form: FormData) =>
    onName(
      String(form.get("name"))
        .replace(/\p{Cc}/gu, " ")
        .trim(),
    );

  return (
    <form action={submit}>
      <p className="mb-8 leading-relaxed text-muted-foreground">
        Any name will do, and there is no password. Each name has its own library, history and
        memory.
      </p>
      <Field label="Your name">
        {(control) => (
          <Input
            {...control}
            name="name"
            required
            autoFocus
            autoComplete="username"
            pattern=".*\S.*"
            maxLength={MAX_USER_CHARS}
          />
        )}
      </Field>
      <Button className="mt-3 h-10 w-full">
        Continue <ArrowRight />
      </Button>
      <p className="mt-4 text-xs text-muted-foreground">
        To see what you did on the command line, sign in as “default”.
      </p>
    </form>
  );
}
