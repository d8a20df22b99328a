import { useSearchParams } from "next/navigation";
import { useState } from "react";

/** The search, filter and page. The address has them too, so Back and a reload keep them. */
export function useShown() {
  const address = useSearchParams();
  const [shown, setShown] = useState({
    q: address.get("q") ?? "",
    cells: address.has("cells"),
    page: Math.max(parseInt(address.get("page") ?? "") || 1, 1) - 1,
  });

  function show(next: typeof shown) {
    const { q, cells, page } = next;
    const query = {
      ...(q && { q }),
      ...(cells && { cells: "" }),
      ...(page && { page: `${page + 1}` }),
    };
    history.replaceState(null, "", `?${new URLSearchParams(query)}`);
    setShown(next);
  }

  return [shown, show] as const;
}
