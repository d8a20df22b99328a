import { FileCheck, Globe, ListChecks } from "lucide-react";
import type { ReactNode } from "react";

import { useAccount } from "@/api/queries";
import { Button } from "@/components/ui/button";
import { useStored } from "@/lib/use-stored";
import { useSession } from "@/session/session";

export type Choice = readonly [on: boolean, turn: (on: boolean) => void];

/** Kept in this browser, for this user. */
function useChoice(name: string, byDefault: boolean): Choice {
  const { user } = useSession();
  const [chosen, store] = useStored("localStorage", `planlearn.${name}.${user}`);
  return [chosen ? chosen === "on" : byDefault, (on) => store(on ? "on" : "off")];
}

/** Whether the next task may search the web. Until the user chooses, the server's setting. */
export const useWeb = () => useChoice("web", useAccount().data?.web ?? false);

/** Whether the next task waits for its plan to be approved. */
export const useReview = () => useChoice("review", false);

export function Switches({ verifying }: { verifying: Choice }) {
  return (
    <>
      <Switch choice={useWeb()} title="Search the web for what your sources lack">
        <Globe /> Web
      </Switch>
      <Switch choice={useReview()} title="Approve, edit or reject each plan before it runs">
        <ListChecks /> <span className="max-sm:sr-only">Review</span>
      </Switch>
      <Switch choice={verifying} title="Check each statement of a draft against your sources">
        <FileCheck /> <span className="max-sm:sr-only">Verify</span>
      </Switch>
    </>
  );
}

interface Props {
  choice: Choice;
  title: string;
  children: ReactNode;
}

function Switch({ choice: [on, turn], title, children }: Props) {
  return (
    <Button
      role="switch"
      aria-checked={on}
      title={title}
      variant={on ? "chosen" : "ghost"}
      size="sm"
      onClick={() => turn(!on)}
    >
      {children}
    </Button>
  );
}
