import { useId } from "react";

import { useAccount } from "@/api/queries";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { useSession } from "@/session/session";

import { useDestination } from "./destination";

/** Takes the user's own key, keeps it for this tab, and passes it on. */
export function KeyForm({ action, onKey }: { action: string; onKey?: (key: string) => void }) {
  const { setOwnKey } = useSession();
  const id = useId();

  function submit(form: FormData) {
    const key = String(form.get("key")).trim();
    setOwnKey(key);
    onKey?.(key);
  }

  return (
    <form action={submit} className="space-y-2">
      <label htmlFor={id} className="block font-medium">
        OpenAI API key
      </label>
      <div className="flex gap-2">
        <Input
          id={id}
          name="key"
          type="password"
          required
          autoComplete="off"
          placeholder="sk-…"
          pattern="\s*[!-~]{1,500}\s*"
          title="A key has no spaces in it."
        />
        <Button className="h-10">{action}</Button>
      </div>
      <KeyTerms />
    </form>
  );
}

export function KeyTerms() {
  const model = useAccount().data?.own_key_model;
  const destination = useDestination();
  return (
    <p className="text-xs leading-relaxed text-muted-foreground">
      {model &&
        `With your key, runs use ${model.name}, and the text of your tasks and sources ${destination(model)}. `}
      The key is kept in this tab until you close it or sign out. The server never stores it.
    </p>
  );
}
