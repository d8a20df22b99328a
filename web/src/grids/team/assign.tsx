import useSWR from "swr";

import { bodyOf } from "@/api/client";
import { useRefresh } from "@/api/queries";
import { Select } from "@/components/ui/select";
import { counted } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { ofGrid } from "../types";

interface Props {
  gridId: string;
  row_ids: string[];
  onDone: () => void;
}

/** Gives rows to one of the grid's reviewers, if it has more than its owner. */
export function Assign({ gridId, row_ids, onDone }: Props) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const { data: people = [] } = useSWR(["grids", "reviewers", gridId], () =>
    bodyOf(api.GET("/api/v1/grids/{grid_id}/reviewers", ofGrid(gridId))),
  );
  const [assign] = useAction(async (person: string | null) => {
    const body = { row_ids, person };
    await api.PUT("/api/v1/grids/{grid_id}/assignments", { ...ofGrid(gridId), body });
    await refresh();
    onDone();
  });
  return (
    people.length > 1 && (
      <Select
        aria-label="Assign to"
        value=""
        onChange={({ target }) => assign(people[Number(target.value)] ?? null)}
      >
        <option value="">Assign {counted(row_ids.length, "row")} to…</option>
        {[...people, "Nobody"].map((person, index) => (
          <option key={index} value={index}>
            {person}
          </option>
        ))}
      </Select>
    )
  );
}
