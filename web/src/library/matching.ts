import type { Source } from "@/api/types";

export function matching(sources: Source[], search: string) {
  const wanted = search.trim().toLowerCase();
  return sources.filter(({ source, title }) => `${source} ${title}`.toLowerCase().includes(wanted));
}
