"use client";

import { type ReactNode, useEffect, useMemo } from "react";
import { SWRConfig, type SWRConfiguration } from "swr";

import { ApiError, createApi } from "@/api/client";
import { Failure } from "@/components/loaded";
import { useAction } from "@/lib/use-action";
import { useStored } from "@/lib/use-stored";

import { NameForm } from "./name-form";
import { SessionContext } from "./session";
import { SignIn } from "./sign-in";
import { SignOn } from "./sign-on";
import { TokenForm } from "./token-form";
import { useSignIn } from "./use-sign-in";

const CACHING: SWRConfiguration = {
  provider: () => new Map(),
  dedupingInterval: 200,
  shouldRetryOnError: (error) => !(error instanceof ApiError && error.status === 404),
};

/** Shows its children to a user who has signed in, each user with a cache of their own. */
export function SessionGate({ children }: { children: ReactNode }) {
  const { user, team, sso, error, retry, withName, withToken, ...session } = useSignIn();
  const [signOut] = useAction(session.signOut);
  const [ownKey = null, setOwnKey] = useStored("sessionStorage", `planlearn.key.${user}`);
  const api = useMemo(() => (user ? createApi(user) : null), [user]);

  // Here and not in `signOut`, so that signing out in one tab removes the key from all of them.
  useEffect(() => {
    if (user === null) sessionStorage.clear();
  }, [user]);

  if (user === undefined) {
    return (
      error && (
        <SignIn>
          <Failure error={error} onRetry={retry} />
        </SignIn>
      )
    );
  }
  if (!user || !api) {
    const form = team ? <TokenForm onToken={withToken} /> : <NameForm onName={withName} />;
    return <SignIn>{sso ? <SignOn>{form}</SignOn> : form}</SignIn>;
  }
  return (
    <SessionContext key={user} value={{ user, team, api, ownKey, setOwnKey, signOut }}>
      <SWRConfig value={CACHING}>{children}</SWRConfig>
    </SessionContext>
  );
}
