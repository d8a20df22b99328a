import { useSyncExternalStore } from "react";

function subscribe(onChange: () => void) {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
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
    // The browser tells every tab but the one that wrote.
    dispatchEvent(new StorageEvent("storage"));
  }
  return [value, store] as const;
}
