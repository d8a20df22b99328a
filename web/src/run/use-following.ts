import { useEffect, useRef } from "react";

/**
 * Scrolls to a run when it comes into focus, and on to its result when that appears below the
 * fold. A reader who has scrolled elsewhere in the meantime is left alone.
 */
export function useFollowing(inFocus: boolean, awaitingResult: boolean) {
  const article = useRef<HTMLElement>(null);
  const result = useRef<HTMLDivElement>(null);
  const wasAwaiting = useRef(false);

  useEffect(() => {
    if (inFocus) article.current?.scrollIntoView();
  }, [inFocus]);

  useEffect(() => {
    const top = article.current?.getBoundingClientRect().top ?? -1;
    const watching = top >= 0 && top < innerHeight / 2;
    if (wasAwaiting.current && !awaitingResult && watching) {
      result.current?.scrollIntoView({ block: "nearest" });
    }
    wasAwaiting.current = awaitingResult;
  }, [awaitingResult]);

  return { article, result };
}
