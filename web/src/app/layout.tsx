import type { Metadata } from "next";
import { ThemeProvider } from "next-themes";
import type { ReactNode } from "react";

import { Toaster } from "@/components/ui/sonner";
import { SessionGate } from "@/session/session-gate";
import { Shell } from "@/shell/shell";

import "./globals.css";

export const metadata: Metadata = {
  title: { default: "planlearn", template: "%s · planlearn" },
  description: "A research agent that checks every quote and reuses the plans that worked.",
};

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <body>
        <ThemeProvider attribute="class" disableTransitionOnChange>
          <SessionGate>
            <Shell>{children}</Shell>
          </SessionGate>
          <Toaster />
        </ThemeProvider>
      </body>
    </html>
  );
}
