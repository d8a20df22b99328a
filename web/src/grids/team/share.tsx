import { Users, X } from "lucide-react";
import { type FormEvent, type ReactNode, useId, useState } from "react";
import useSWR from "swr";

import { bodyOf } from "@/api/client";
import { MAX_USER_CHARS } from "@/api/limits";
import { Loaded } from "@/components/loaded";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { counted } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { Editor } from "../editor";
import { type Grid, ofGrid, type Playbook, type ShareChange, type Sharing } from "../types";

type Call = Promise<{ data?: Sharing }>;

interface Props {
  thing: Grid | Playbook;
  about: string;
  read: () => Call;
  change: (body: ShareChange) => Call;
  /** What sharing it gives away. */
  opens: (sharing: Sharing) => ReactNode;
}

export function ShareGrid({ grid }: { grid: Grid }) {
  const { api } = useSession();
  const path = "/api/v1/grids/{grid_id}/shares";
  return (
    <Share
      thing={grid}
      about="A viewer reads and downloads it. A reviewer also confirms and corrects cells, which teaches its columns. Only you fill or change it."
      read={() => api.GET(path, ofGrid(grid.id))}
      change={(body) => api.PUT(path, { ...ofGrid(grid.id), body })}
      opens={({ documents }) => (
        <details>
          <summary className="cursor-pointer">
            They can open the <strong>{counted(documents.length, "document")}</strong> behind its
            cells, and any that it later has a row for or quotes. Your other files, chats and
            memories stay private.
          </summary>
          <ul tabIndex={0} className="mt-2 max-h-40 overflow-y-auto *:truncate">
            {documents.map((name) => (
              <li key={name}>{name}</li>
            ))}
          </ul>
        </details>
      )}
    />
  );
}

export function SharePlaybook({ playbook }: { playbook: Playbook }) {
  const { api } = useSession();
  const path = "/api/v1/playbooks/{playbook_id}/shares";
  const params = { path: { playbook_id: playbook.id } };
  return (
    <Share
      thing={playbook}
      about="A viewer can use its columns, and learn from its reviews. A reviewer who joins it also teaches it, and so teaches your own columns."
      read={() => api.GET(path, { params })}
      change={(body) => api.PUT(path, { params, body })}
      opens={() =>
        "They get its guidelines, and their model is shown the answers, quotes and notes that were confirmed for its questions in any of your grids. No document opens."
      }
    />
  );
}

function Share(props: Props) {
  return (
    useSession().team && (
      <Editor icon={Users} opener="Share" title={`Share “${props.thing.name}”`} about={props.about}>
        {() => <People {...props} />}
      </Editor>
    )
  );
}

function People({ thing, read, change, opens }: Props) {
  const query = useSWR<Sharing, Error>(["grids", "shares", thing.id], () => bodyOf(read()));
  const [put] = useAction((body: ShareChange) =>
    query.mutate(bodyOf(change(body)), { revalidate: false }),
  );
  return (
    <Loaded query={query}>
      {(sharing) => (
        <>
          <div className="rounded-xl bg-warning-soft px-4 py-3 leading-relaxed">
            {opens(sharing)}
          </div>
          <Add team={sharing.team} onAdd={put} />
          <ul
            aria-label="Shared with"
            className="divide-y *:flex *:flex-wrap *:items-center *:justify-end *:gap-2 *:py-2"
          >
            <li>
              <p className="flex-1 font-medium">The whole team</p>
              <Role
                label="The whole team"
                role={sharing.shares.find(({ person }) => person === null)?.role ?? null}
                onPick={(role) => put({ person: null, role })}
              >
                <option value="">No access</option>
              </Role>
            </li>
            {sharing.shares.map(
              ({ person, role }) =>
                person && (
                  <li key={person}>
                    <p className="min-w-44 flex-1 font-medium wrap-anywhere">
                      {person}
                      {!sharing.team.includes(person) && (
                        <span className="block text-xs font-normal text-muted-foreground">
                          Nobody has signed in under this exact name yet.
                        </span>
                      )}
                    </p>
                    <Button
                      variant="ghost"
                      size="icon"
                      aria-label={`Stop sharing with ${person}`}
                      onClick={() => put({ person, role: null })}
                    >
                      <X />
                    </Button>
                    <Role label={person} role={role} onPick={(role) => put({ person, role })} />
                  </li>
                ),
            )}
          </ul>
        </>
      )}
    </Loaded>
  );
}

function Add({ team, onAdd }: { team: string[]; onAdd: (share: ShareChange) => void }) {
  const names = useId();
  const [person, setPerson] = useState("");
  const [role, setRole] = useState<ShareChange["role"]>("review");

  function submit(event: FormEvent) {
    event.preventDefault();
    onAdd({ person: person.trim(), role });
    setPerson("");
  }

  return (
    <form onSubmit={submit} className="flex flex-wrap gap-2">
      <Input
        aria-label="Person"
        placeholder="Name or address"
        list={names}
        required
        maxLength={MAX_USER_CHARS}
        value={person}
        onChange={({ target }) => setPerson(target.value)}
        className="min-w-48 flex-1"
      />
      <datalist id={names}>
        {team.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Role label="They may" role={role} onPick={setRole} />
      <Button className="h-10">Add</Button>
    </form>
  );
}

interface RoleProps {
  label: string;
  role: ShareChange["role"];
  onPick: (role: ShareChange["role"]) => void;
  children?: ReactNode;
}

function Role({ label, role, onPick, children }: RoleProps) {
  return (
    <Select
      aria-label={label}
      value={role ?? ""}
      onChange={({ target }) => onPick((target.value || null) as ShareChange["role"])}
    >
      {children}
      <option value="view">Can view</option>
      <option value="review">Can review</option>
    </Select>
  );
}
