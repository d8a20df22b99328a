import { Globe } from "lucide-react";

import { useAccount } from "@/api/queries";
import { Button } from "@/components/ui/button";
import { useStored } from "@/lib/use-stored";
import { useSession } from "@/session/session";

/** Whether this user's next task may search the web. Until they choose, the server's setting. */
export function useWeb() {
  const { user } = useSession();
  const [chosen, store] = useStored("localStorage", `planlearn.web.${user}`);
  const byDefault = useAccount().data?.web ?? false;
  return [chosen ? chosen === "on" : byDefault, (on: boolean) => store(on ? "on" : "off")] as const;
}

export function WebSwitch() {
  const [on, turn] = useWeb();
  return (
    <Button
      role="switch"
      aria-checked={on}
      title="Search the web for what your sources lack"
      variant="ghost"
      size="sm"
      className={on ? "bg-primary-soft text-primary" : ""}
      onClick={() => turn(!on)}
    >
      <Globe /> Web
    </Button>
  );
}
