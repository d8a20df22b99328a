import createClient from "openapi-fetch";

import type { paths } from "./schema";

/** Empty in the export, which the server itself serves. */
export const SERVER_URL = process.env.SERVER_URL;

/** Sent to the window when the server no longer takes the cookie. */
export const SIGNED_OUT = "planlearn:signed-out";

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when there was no reply. */
    readonly status = 0,
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
  }
}

export const unreachable = () =>
  new ApiError("The server cannot be reached. Check that “planlearn serve” is still running.");

export async function refusal(response: Response) {
  if (response.status === 401) dispatchEvent(new Event(SIGNED_OUT));
  const body: { detail?: string; error?: string } = await response.json().catch(() => ({}));
  const message = body.detail ?? body.error ?? `The server replied with ${response.status}.`;
  return new ApiError(message, response.status, Number(response.headers.get("Retry-After")));
}

/** With a cookie too: since no other site can send it, it shows that a request is our own. */
export const userHeader = (user: string) => ({ "X-Planlearn-User": encodeURIComponent(user) });

/** A client whose calls either succeed or throw an `ApiError`. */
export function createApi(user: string | null) {
  const headers = user ? userHeader(user) : {};
  const api = createClient<paths>({ baseUrl: SERVER_URL, headers, credentials: "include" });
  api.use({
    onError: unreachable,
    async onResponse({ response }) {
      if (!response.ok) throw await refusal(response);
    },
  });
  return api;
}

export type Api = ReturnType<typeof createApi>;

/** The body of a reply. It is always there, since a failed call has thrown. */
export const bodyOf = async <Body>(call: Promise<{ data?: Body }>) => (await call).data as Body;

export const ofRun = (run_id: string) => ({ params: { path: { run_id } } });

export const ofMemory = (memory_id: string) => ({ params: { path: { memory_id } } });
