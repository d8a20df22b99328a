"use client";

import { Toaster as Sonner } from "sonner";

export function Toaster() {
  const toast =
    "flex w-full items-center gap-2 rounded-xl bg-foreground px-4 py-3 font-sans text-background shadow-xl";
  return <Sonner position="top-center" toastOptions={{ unstyled: true, classNames: { toast } }} />;
}
