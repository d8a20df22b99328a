/** A static export has no dynamic paths, so a conversation is named in the query string. */
export const conversationHref = (id: string, runId?: string) =>
  `/?${new URLSearchParams(runId ? { c: id, run: runId } : { c: id })}`;
