import { Monitor, Moon, Sun } from "lucide-react";
import { useTheme } from "next-themes";

import { Button } from "@/components/ui/button";

const THEMES = [
  { name: "light", label: "Light", icon: Sun },
  { name: "dark", label: "Dark", icon: Moon },
  { name: "system", label: "System", icon: Monitor },
];

export function ThemePicker() {
  const { theme, setTheme } = useTheme();
  return (
    <div role="group" aria-label="Theme" className="inline-flex gap-1 rounded-xl bg-muted p-1">
      {THEMES.map(({ name, label, icon: Icon }) => (
        <Button
          key={name}
          variant="ghost"
          size="sm"
          aria-pressed={theme === name}
          onClick={() => setTheme(name)}
          className="aria-pressed:bg-card aria-pressed:text-foreground aria-pressed:shadow-card"
        >
          <Icon /> {label}
        </Button>
      ))}
    </div>
  );
}
