"use client";

import { Menu, WifiOff } from "lucide-react";
import { type ReactNode, useState } from "react";

import { useRefresh } from "@/api/queries";
import { useEvents } from "@/api/use-events";
import { Logo } from "@/components/logo";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Dialog, DialogContent, DialogTitle, DialogTrigger } from "@/components/ui/dialog";
import { UnreadBadge } from "@/insights/unread-badge";

import { Sidebar } from "./sidebar";

export function Shell({ children }: { children: ReactNode }) {
  const refreshInsights = useRefresh("insights", "memories");
  const lost = useEvents("/api/v1/insights/events", {
    onOpen: refreshInsights,
    onEvent: refreshInsights,
  });

  return (
    <div className="flex min-h-dvh flex-col lg:pl-64">
      <a
        href="#main"
        className="fixed -top-20 left-3 z-50 rounded-lg bg-card px-4 py-2 font-medium focus:top-3"
      >
        Skip to content
      </a>
      <aside className="dark fixed inset-y-0 left-0 hidden w-64 border-r bg-sidebar text-foreground lg:block">
        <Sidebar />
      </aside>
      <header className="sticky top-0 z-30">
        <PhoneBar />
        {lost && (
          <Alert
            tone="warning"
            className="flex items-center justify-center gap-2 rounded-none py-2"
          >
            <WifiOff /> The server cannot be reached. Reconnecting…
          </Alert>
        )}
      </header>
      <main id="main" tabIndex={-1} className="flex flex-1 flex-col outline-none">
        {children}
      </main>
    </div>
  );
}

function PhoneBar() {
  const [open, setOpen] = useState(false);
  return (
    <div className="dark flex h-14 items-center justify-between bg-sidebar px-4 text-foreground lg:hidden">
      <Logo />
      <Dialog open={open} onOpenChange={setOpen}>
        <DialogTrigger asChild>
          <Button variant="ghost" className="px-2">
            <span className="sr-only">Menu</span>
            <UnreadBadge />
            <Menu className="size-5" />
          </Button>
        </DialogTrigger>
        <DialogContent place="left" className="dark bg-sidebar" aria-describedby={undefined}>
          <DialogTitle className="sr-only">Menu</DialogTitle>
          <Sidebar onNavigate={() => setOpen(false)} />
        </DialogContent>
      </Dialog>
    </div>
  );
}
