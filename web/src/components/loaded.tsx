import type { ReactNode } from "react";
import type { SWRResponse } from "swr";

import { Alert } from "./ui/alert";
import { Button } from "./ui/button";

interface Props<Body> {
  query: SWRResponse<Body, Error>;
  children: (body: Body) => ReactNode;
}

/** A query in its three states. What was loaded stays in sight when reading it again fails. */
export function Loaded<Body>({ query: { data, error, mutate }, children }: Props<Body>) {
  return (
    <>
      {error && <Failure error={error} onRetry={() => mutate()} />}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}

export function Failure({ error, onRetry }: { error: Error; onRetry: () => void }) {
  return (
    <Alert className="flex items-center justify-between gap-4">
      {error.message}
      <Button variant="outline" size="sm" onClick={onRetry}>
        Try again
      </Button>
    </Alert>
  );
}

function Loading() {
  return (
    <div
      role="status"
      aria-label="Loading"
      className="animate-pulse space-y-3 *:h-16 *:rounded-2xl *:bg-muted"
    >
      <div />
      <div className="opacity-70" />
      <div className="opacity-40" />
    </div>
  );
}
