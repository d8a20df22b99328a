import {
  Brain,
  History,
  Library,
  Lightbulb,
  LogOut,
  Settings,
  SquarePen,
  Table2,
} from "lucide-react";
import Link from "next/link";
import { usePathname, useSearchParams } from "next/navigation";
import type { ComponentProps } from "react";

import { useRuns } from "@/api/queries";
import { conversationHref } from "@/chat/address";
import { Logo } from "@/components/logo";
import { Button } from "@/components/ui/button";
import { UnreadBadge } from "@/insights/unread-badge";
import { PausedBadge } from "@/memory/paused";
import { useSession } from "@/session/session";

const PAGES = [
  { href: "/", label: "New chat", icon: SquarePen },
  { href: "/grids/", label: "Grids", icon: Table2 },
  { href: "/library/", label: "Library", icon: Library },
  { href: "/history/", label: "History", icon: History },
  { href: "/memory/", label: "Memory", icon: Brain, badge: <PausedBadge /> },
  { href: "/insights/", label: "Insights", icon: Lightbulb, badge: <UnreadBadge /> },
  { href: "/settings/", label: "Settings", icon: Settings },
];
const RECENT_RUNS = 20;

export function Sidebar({ onNavigate }: { onNavigate?: () => void }) {
  const { user, signOut } = useSession();
  const { data: runs = [] } = useRuns({ limit: RECENT_RUNS, cells: false });
  // Runs come newest first: the newest places a conversation, and the oldest names it.
  const conversations = [...new Map(runs.map((run) => [run.conversation_id, run.task]))];

  return (
    <div className="flex h-full flex-col gap-4 overflow-y-auto p-3">
      <div className="px-2 pt-2">
        <Logo />
      </div>
      <nav aria-label="Main" className="space-y-0.5 font-medium">
        {PAGES.map(({ href, label, icon: Icon, badge }) => (
          <NavLink key={href} href={href} onClick={onNavigate}>
            <Icon /> <span className="flex-1">{label}</span> {badge}
          </NavLink>
        ))}
      </nav>
      <nav
        aria-label="Recent conversations"
        className="min-h-20 flex-1 overflow-y-auto text-[0.8125rem]"
      >
        {conversations.length > 0 && <p className="px-2.5 py-2 eyebrow">Recent</p>}
        {conversations.map(([id, task]) => (
          <NavLink
            key={id}
            href={conversationHref(id)}
            onClick={onNavigate}
            title={task}
            prefetch={false}
          >
            <span className="my-1.5 line-clamp-2 leading-snug">{task}</span>
          </NavLink>
        ))}
      </nav>
      <div className="flex items-center gap-2.5 border-t border-white/10 pt-3 pl-1.5">
        <span
          aria-hidden
          className="grid size-8 shrink-0 place-items-center rounded-full bg-primary font-semibold text-primary-foreground uppercase"
        >
          {[...user][0]}
        </span>
        <span className="flex-1 truncate font-medium">{user}</span>
        <Button
          variant="ghost"
          size="icon"
          aria-label="Sign out"
          title="Sign out"
          onClick={signOut}
        >
          <LogOut />
        </Button>
      </div>
    </div>
  );
}

function NavLink(props: ComponentProps<typeof Link>) {
  const path = usePathname();
  const conversation = useSearchParams().get("c");
  const here = conversation ? conversationHref(conversation) : path;
  return (
    <Link
      aria-current={props.href === here ? "page" : undefined}
      className="flex min-h-9 items-center gap-3 rounded-lg px-2.5 text-muted-foreground -outline-offset-2 transition-colors hover:bg-white/5 hover:text-foreground aria-[current]:bg-white/10 aria-[current]:text-foreground"
      {...props}
    />
  );
}
