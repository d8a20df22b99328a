import { useSearch } from "@/api/queries";
import type { Run } from "@/api/types";
import { Card } from "@/components/ui/card";

import { place } from "./place";

const SHOWN = 3;
const QUERY_CHARS = 300;

/** For a run that found nothing. A person may see in a passage what the model overlooked. */
export function Nearest({ run }: { run: Run }) {
  const asked = Array.from(run.question ?? run.task).slice(0, QUERY_CHARS);
  const { data: found } = useSearch(asked.join(""), SHOWN);
  if (!found?.length) return null;
  return (
    <section className="space-y-2">
      <h3 className="eyebrow">The nearest passages in your library</h3>
      <ul aria-label="Nearest passages" className="space-y-2">
        {found.map((passage, index) => (
          <li key={index}>
            <Card asChild className="group rounded-xl p-3 shadow-none">
              <details>
                <summary className="cursor-pointer list-none space-y-1.5">
                  <span className="block truncate text-xs text-muted-foreground">
                    {place(passage)}
                  </span>
                  <span className="line-clamp-2 font-serif text-base leading-snug group-open:hidden">
                    {passage.text}
                  </span>
                </summary>
                <p className="pt-1.5 font-serif text-base leading-snug whitespace-pre-wrap">
                  {passage.text}
                </p>
              </details>
            </Card>
          </li>
        ))}
      </ul>
    </section>
  );
}
