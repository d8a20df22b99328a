/** Everything that the dashboard reads, each under one cache key. */

import useSWR, { type SWRConfiguration, useSWRConfig } from "swr";

import { isGoing } from "@/run/status";
import { useSession } from "@/session/session";

import { type Api, ApiError, bodyOf, ofMemory, ofRun } from "./client";
import type { LibraryState, Memory, MemoryKind, Practised, Run } from "./types";

type Topic =
  | "account"
  | "citation"
  | "conversation"
  | "grids"
  | "insights"
  | "learning"
  | "library"
  | "memories"
  | "practice"
  | "runs"
  | "search"
  | "sources";

export const PROGRESS_POLL_MS = 1000;
const LIST_POLL_MS = 3000;

function useQuery<Body>(
  key: [Topic, ...unknown[]] | null,
  call: (api: Api) => Promise<{ data?: Body }>,
  options?: SWRConfiguration<Body, Error>,
) {
  const { api } = useSession();
  // SWR stops polling once the interval is 0, and asks again only if it is given a new function.
  const every = options?.refreshInterval;
  const polling = typeof every === "function" && { refreshInterval: (data?: Body) => every(data) };
  return useSWR<Body, Error>(key, () => bodyOf(call(api)), { ...options, ...polling });
}

/** Gives a function that reads these topics again, wherever they are shown. */
export function useRefresh(...topics: Topic[]) {
  const { mutate } = useSWRConfig();
  return () => mutate((key) => Array.isArray(key) && topics.includes(key[0]));
}

export const useAccount = (refreshInterval = 0) =>
  useQuery(["account"], (api) => api.GET("/api/v1/account"), { refreshInterval });

export const useInsights = () => useQuery(["insights"], (api) => api.GET("/api/v1/insights"));

export const useLearning = () => useQuery(["learning"], (api) => api.GET("/api/v1/learning"));

export const useCurve = () =>
  useQuery(["runs", "curve"], (api) => api.GET("/api/v1/learning/curve"));

export const useMemories = (query: {
  q: string;
  kind?: MemoryKind;
  limit: number;
  offset: number;
}) =>
  useQuery(["memories", query], (api) => api.GET("/api/v1/memories", { params: { query } }), {
    keepPreviousData: true,
  });

export const useRevisions = (id: string) =>
  useQuery(["memories", "history", id], (api) =>
    api.GET("/api/v1/memories/{memory_id}/history", ofMemory(id)),
  );

/** What a run recalled and learned, by id. Null: it has been forgotten. */
export function useMemoriesOf(run: Run) {
  const ids = [...new Set([...run.memories_used, ...run.memories_learned])];
  return useQuery<Record<string, Memory | null>>(
    ["memories", "of", ...ids],
    async (api) => {
      const entries = ids.map(async (id) => [id, await unlessForgotten(api, id)] as const);
      return { data: Object.fromEntries(await Promise.all(entries)) };
    },
    { keepPreviousData: true },
  );
}

const unlessForgotten = (api: Api, id: string) =>
  bodyOf(api.GET("/api/v1/memories/{memory_id}", ofMemory(id))).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  });

export const useSources = () => useQuery(["sources"], (api) => api.GET("/api/v1/sources"));

const whileEmbedding = (library?: LibraryState) => (library?.embedding_left ? PROGRESS_POLL_MS : 0);

export const useLibrary = () =>
  useQuery(["library"], (api) => api.GET("/api/v1/library"), { refreshInterval: whileEmbedding });

const whileGoing = (runs?: Run[]) => (runs?.some(isGoing) ? LIST_POLL_MS : 0);

export const useRuns = (query: { q?: string; cells: boolean; limit: number; offset?: number }) =>
  useQuery(["runs", query], (api) => api.GET("/api/v1/runs", { params: { query } }), {
    keepPreviousData: true,
    refreshInterval: whileGoing,
  });

/** A run that has ended. It may have been deleted since, which is not worth another try. */
export const useRun = (id: string | null) =>
  useQuery(
    id ? ["runs", "one", id] : null,
    (api) => api.GET("/api/v1/runs/{run_id}", ofRun(id ?? "")),
    {
      shouldRetryOnError: false,
    },
  );

export const useGrids = () =>
  useQuery(["grids"], (api) => api.GET("/api/v1/grids"), { refreshInterval: LIST_POLL_MS });

export const useDueTasks = () =>
  useQuery(["practice", "due"], (api) => api.GET("/api/v1/practice/due"));

const whilePractising = (tasks?: Practised[]) =>
  tasks?.some(({ outcome }) => outcome === "under way") ? LIST_POLL_MS : 0;

export const usePractice = () =>
  useQuery(["practice"], (api) => api.GET("/api/v1/practice"), {
    refreshInterval: whilePractising,
  });

export const useConversation = (id: string | null) =>
  useQuery(id ? ["conversation", id] : null, (api) =>
    api.GET("/api/v1/conversations/{conversation_id}", {
      params: { path: { conversation_id: id ?? "" } },
    }),
  );

export const useSearch = (q: string, limit: number) =>
  useQuery(
    ["search", q, limit],
    (api) => api.GET("/api/v1/search", { params: { query: { q, limit } } }),
    { revalidateOnFocus: false },
  );
