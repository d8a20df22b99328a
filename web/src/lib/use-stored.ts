import { useSyncExternalStore } from "react";

/** The browser tells every tab but the one that wrote. What is one tab's own has its own event. */
const EVENTS = { localStorage: "storage", sessionStorage: "planlearn:stored" };

function subscribe(onChange: () => void) {
  const listening = new AbortController();
  const { signal } = listening;
  for (const type of Object.values(EVENTS)) addEventListener(type, onChange, { signal });
  return () => listening.abort();
}

/** A string in the browser's storage: null if there is none, undefined while prerendering. */
export function useStored(area: "localStorage" | "sessionStorage", name: string) {
  const value = useSyncExternalStore(
    subscribe,
    () => window[area].getItem(name),
    () => undefined,
  );
  function store(next: string | null) {
    if (next === null) window[area].removeItem(name);
    else window[area].setItem(name, next);
    dispatchEvent(new Event(EVENTS[area]));
  }
  return [value, store] as const;
}
