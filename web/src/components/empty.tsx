import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

import { Button } from "./ui/button";

interface Props {
  icon: LucideIcon;
  title: string;
  about?: string;
  link?: { href: string; label: string };
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, about, link, children }: Props) {
  return (
    <div className="flex flex-col items-center gap-3 rounded-2xl border px-6 py-12 text-center">
      <span className="rounded-full bg-primary-soft p-3.5 text-primary">
        <Icon className="size-5" />
      </span>
      <h2 className="font-serif text-2xl">{title}</h2>
      {about && <p className="mb-1 max-w-md leading-relaxed text-muted-foreground">{about}</p>}
      {link && (
        <Button asChild>
          <Link href={link.href}>{link.label}</Link>
        </Button>
      )}
      {children}
    </div>
  );
}
