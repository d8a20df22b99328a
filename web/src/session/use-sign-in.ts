import { useEffect, useEffectEvent } from "react";
import useSWR from "swr";

import { bodyOf, createApi, SIGNED_OUT } from "@/api/client";
import { useStored } from "@/lib/use-stored";

const SESSION = "/api/v1/session";
const nobody = createApi(null);

/**
 * Who is signed in: undefined until that is known. On a team's server a cookie decides, which no
 * script can read, so the server is asked. On any other it is the name in the browser's storage.
 */
export function useSignIn() {
  const [name, setName] = useStored("localStorage", "planlearn.user");
  const { data, error, mutate } = useSWR("session", () => bodyOf(nobody.GET(SESSION)));
  const team = data?.team ?? false;
  const user = data && (team ? data.user : name);

  // The stored name changes when any tab signs in or out, and so tells the others to ask again.
  useEffect(() => {
    if (!team) return;
    const askAgain = () => void mutate();
    const listening = new AbortController();
    const { signal } = listening;
    for (const type of ["storage", SIGNED_OUT]) addEventListener(type, askAgain, { signal });
    return () => listening.abort();
  }, [team, mutate]);

  // Single sign-on comes back with a cookie alone.
  const tellOtherTabs = useEffectEvent(setName);
  useEffect(() => {
    if (team && user) tellOtherTabs(user);
  }, [team, user]);

  async function withToken(token: string) {
    const headers = { Authorization: `Bearer ${token}` };
    await nobody.POST(SESSION, { headers });
    const signedIn = await bodyOf(nobody.GET(SESSION));
    if (!signedIn.user) throw new Error("The token works, but this browser refused the cookie.");
    await mutate(signedIn, { revalidate: false });
  }

  async function signOut() {
    if (team && user) await createApi(user).DELETE(SESSION);
    setName(null);
  }

  return {
    user,
    team,
    sso: data?.sso ?? false,
    error,
    retry: () => mutate(),
    withName: setName,
    withToken,
    signOut,
  };
}
