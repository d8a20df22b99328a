"use client";

import { type ReactNode, useEffect, useMemo } from "react";
import { SWRConfig, type SWRConfiguration } from "swr";

import { ApiError, createApi } from "@/api/client";
import { useStored } from "@/lib/use-stored";

import { SessionContext } from "./session";
import { SignIn } from "./sign-in";

const CACHING: SWRConfiguration = {
  provider: () => new Map(),
  dedupingInterval: 200,
  shouldRetryOnError: (error) => !(error instanceof ApiError && error.status === 404),
};

/** Shows its children to a user who has signed in, each user with a cache of their own. */
export function SessionGate({ children }: { children: ReactNode }) {
  const [user, setUser] = useStored("localStorage", "planlearn.user");
  const [ownKey = null, setOwnKey] = useStored("sessionStorage", `planlearn.key.${user}`);
  const api = useMemo(() => (user ? createApi(user) : null), [user]);

  // Here and not in `signOut`, so that signing out in one tab removes the key from all of them.
  useEffect(() => {
    if (user === null) sessionStorage.clear();
  }, [user]);

  if (user === undefined) return null;
  if (!user || !api) return <SignIn onSignIn={setUser} />;
  return (
    <SessionContext
      key={user}
      value={{ user, api, ownKey, setOwnKey, signOut: () => setUser(null) }}
    >
      <SWRConfig value={CACHING}>{children}</SWRConfig>
    </SessionContext>
  );
}
