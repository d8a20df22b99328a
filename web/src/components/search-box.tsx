import { Search } from "lucide-react";

import { MAX_QUERY_CHARS } from "@/api/limits";

import { Input } from "./ui/input";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, value, onChange }: Props) {
  return (
    <div className="relative">
      <Search className="absolute top-3 left-3 text-muted-foreground" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={MAX_QUERY_CHARS}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="pl-9"
      />
    </div>
  );
}
