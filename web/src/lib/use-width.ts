import { useCallback, useState } from "react";

/** A ref, and the width of its element's content: 0 until it has been measured. */
export function useWidth() {
  const [width, setWidth] = useState(0);
  const measure = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [measure as (element: HTMLElement | null) => () => void, width] as const;
}
