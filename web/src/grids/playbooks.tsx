import { BookOpen, Download } from "lucide-react";
import { toast } from "sonner";

import { bodyOf } from "@/api/client";
import { useRefresh } from "@/api/queries";
import { ConfirmRemoval } from "@/components/confirm-removal";
import { Loaded } from "@/components/loaded";
import { Button } from "@/components/ui/button";
import { counted } from "@/lib/format";
import { save } from "@/lib/save";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { Editor } from "./editor";
import { asForm, FileField } from "./file-field";
import { SharePlaybook } from "./team/share";
import type { Grid, Playbook } from "./types";
import { usePlaybooks } from "./use-sheet";

export function SavePlaybook({ grid }: { grid: Grid }) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const [keep, busy] = useAction(async () => {
    await api.POST("/api/v1/playbooks", { body: { grid_id: grid.id } });
    toast.success(`A new grid can now start from the playbook “${grid.name}”.`);
    await refresh();
  });
  return (
    <Button variant="ghost" size="sm" disabled={busy} onClick={() => keep()}>
      <BookOpen /> Save as a playbook
    </Button>
  );
}

export function Playbooks() {
  return (
    <Editor
      icon={BookOpen}
      variant="outline"
      size="default"
      opener="Playbooks"
      title="Playbooks"
      about="Sets of columns, with what they have learned. An export with quotes holds passages, answers and notes from your reviewed documents."
    >
      {() => <Listed />}
    </Editor>
  );
}

function Listed() {
  const { api } = useSession();
  const refresh = useRefresh("grids", "memories");
  const [bringIn] = useAction(async (file: File) => {
    await api.POST("/api/v1/playbooks/import", asForm(file));
    await refresh();
  });
  return (
    <>
      <Loaded query={usePlaybooks()}>
        {(playbooks) => (
          <ul aria-label="Playbooks" className="divide-y empty:hidden">
            {playbooks.map((playbook) => (
              <li key={playbook.id} className="flex flex-wrap items-center gap-1 py-2">
                <p className="min-w-40 flex-1 font-medium">
                  {playbook.name}{" "}
                  <span className="font-normal text-muted-foreground">
                    · {counted(playbook.questions.length, "column")}
                    {playbook.shared_by && ` · From ${playbook.shared_by}`}
                  </span>
                </p>
                {playbook.role === "own" ? (
                  <Own playbook={playbook} />
                ) : (
                  <Join playbook={playbook} />
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <FileField
        label="Import one"
        hint="Or open a grid, and save it as a playbook."
        accept=".json"
        onPick={([file]) => file && bringIn(file)}
      />
    </>
  );
}

function Join({ playbook: { id, role, joined } }: { playbook: Playbook }) {
  const { api } = useSession();
  const refresh = useRefresh("grids", "memories");
  const [turn, busy] = useAction(async () => {
    const asked = { params: { path: { playbook_id: id } }, body: { joined: !joined } };
    await api.PUT("/api/v1/playbooks/{playbook_id}/joined", asked);
    await refresh();
  });
  return (
    <>
      <Button variant="outline" size="sm" disabled={busy} onClick={() => turn()}>
        {joined ? "Leave" : "Join"}
      </Button>
      <p className="w-full text-xs leading-relaxed text-muted-foreground">
        While you have joined, your columns that ask the same learn from its reviews.
        {role === "review" &&
          " Yours teach it too: the answers, quotes and notes that you confirm for them, in any grid, are shown to the others’ models."}
      </p>
    </>
  );
}

function Own({ playbook }: { playbook: Playbook }) {
  const { id, name } = playbook;
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const path = { playbook_id: id };
  const [download] = useAction(async (quotes: boolean) => {
    const asked = { params: { path, query: { quotes } }, parseAs: "blob" } as const;
    save(await bodyOf(api.GET("/api/v1/playbooks/{playbook_id}/export", asked)), `${name}.json`);
  });
  return (
    <>
      <SharePlaybook playbook={playbook} />
      {[true, false].map((quotes) => (
        <Button key={String(quotes)} variant="ghost" size="sm" onClick={() => download(quotes)}>
          <Download /> {quotes ? "With quotes" : "Without"}
        </Button>
      ))}
      <ConfirmRemoval
        verb="Delete"
        name={name}
        consequence="What its questions have learned stays."
        onConfirm={() =>
          api.DELETE("/api/v1/playbooks/{playbook_id}", { params: { path } }).then(refresh)
        }
      />
    </>
  );
}
