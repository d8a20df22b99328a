import { ArrowRight } from "lucide-react";
import { useActionState } from "react";

import { Field } from "@/components/field";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";

export function TokenForm({ onToken }: { onToken: (token: string) => Promise<void> }) {
  const [problem, submit, busy] = useActionState(async (_: string | null, form: FormData) => {
    const token = String(form.get("token")).trim();
    // `fetch` throws on a header that is not ASCII, as if the server were down.
    if (!/^[\w-]+$/.test(token)) return "That is not a token. One begins with “pl_”.";
    return onToken(token).then(
      () => null,
      (error: Error) => error.message,
    );
  }, null);

  return (
    <form action={submit}>
      <p className="mb-8 leading-relaxed text-muted-foreground">
        Paste the token that you were given. You stay signed in for 30 days, or until you sign out.
      </p>
      <Field label="Your token">
        {(control) => (
          <Input
            {...control}
            name="token"
            type="password"
            required
            autoFocus
            autoComplete="current-password"
            placeholder="pl_…"
          />
        )}
      </Field>
      {problem && <Alert className="mt-3">{problem}</Alert>}
      <Button className="mt-3 h-10 w-full" disabled={busy}>
        Continue <ArrowRight />
      </Button>
      <p className="mt-4 text-xs leading-relaxed text-muted-foreground">
        No token? Whoever runs the server makes one with{" "}
        <code className="whitespace-nowrap">planlearn token create NAME</code>.
      </p>
    </form>
  );
}
