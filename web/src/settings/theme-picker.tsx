import { Monitor, Moon, Sun } from "lucide-react";
import { useTheme } from "next-themes";

import { Segments } from "@/components/segments";

const THEMES = [
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
  { value: "system", label: "System", icon: Monitor },
];

export function ThemePicker() {
  const { theme, setTheme } = useTheme();
  return <Segments label="Theme" options={THEMES} value={theme} onChange={setTheme} />;
}
