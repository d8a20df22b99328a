import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";

import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";

const PROBLEMS = new Map([
  ["failed", "Signing in did not work. Try again, or ask whoever runs this server."],
  ["refused", "That account may not use this server. Ask whoever runs it."],
]);

/** The way to the organisation’s own sign-in page. Its children are the other way in. */
export function SignOn({ children }: { children: ReactNode }) {
  const query = new URLSearchParams(location.search);
  const problem = PROBLEMS.get(query.get("sso") ?? "");
  query.delete("sso");
  const to = location.pathname + (query.size ? `?${query}` : "");

  return (
    <>
      <p className="mb-8 leading-relaxed text-muted-foreground">This is a team’s server.</p>
      {problem && <Alert className="mb-3">{problem}</Alert>}
      <Button asChild className="h-10 w-full">
        <a href={`/sso/start?${new URLSearchParams({ to })}`}>
          Use your work account <ArrowRight />
        </a>
      </Button>
      <details className="mt-6">
        <summary className="mb-3 cursor-pointer text-xs text-muted-foreground">Use a token</summary>
        {children}
      </details>
    </>
  );
}
