import { ArrowUpRight, Globe, Upload } from "lucide-react";
import Link from "next/link";

import { useAccount, useLibrary, useSources } from "@/api/queries";
import { Loaded } from "@/components/loaded";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { counted } from "@/lib/format";
import { AddExample, hasExample, TryExampleGrid } from "@/library/example";

import { useWeb } from "./switches";

export function Welcome({ onTry }: { onTry: (task: string) => void }) {
  const { data: sources = [] } = useSources();
  const problem = useAccount().data?.model_problem;

  return (
    <div className="my-auto space-y-8 py-10">
      <header>
        <h1 className="font-serif text-4xl tracking-tight sm:text-5xl">
          What do you want to find out?
        </h1>
        <p className="mt-3 max-w-xl text-base leading-relaxed text-muted-foreground">
          planlearn plans the research, reads your documents and answers with{" "}
          <mark>quotes that code has checked</mark>. A plan that works is replayed next time.
        </p>
      </header>
      {problem && <Alert>{problem}</Alert>}
      <Loaded query={useLibrary()}>
        {(library) => {
          if (library.sources === 0) return <FirstVisit />;
          if (hasExample(sources))
            return <ExampleTasks tasks={library.example_tasks} onTry={onTry} />;
          return (
            <p className="text-muted-foreground">
              Your{" "}
              <Link href="/library/" className="font-medium text-primary underline">
                library
              </Link>{" "}
              has {counted(library.sources, "source")}. Ask for a fact, a comparison, a list or a
              report.
            </p>
          );
        }}
      </Loaded>
    </div>
  );
}

function FirstVisit() {
  const [web, turnWeb] = useWeb();
  return (
    <Card className="p-6">
      <h2 className="font-serif text-2xl">Review four contracts, and teach it once</h2>
      <p className="mt-1 max-w-xl leading-relaxed text-muted-foreground">
        A grid asks the same questions of each contract. These are fictional, and three have a
        clause that only looks like the answer. Check a cell against its page, select the right
        clause where it was misled, and do the column again.
      </p>
      <div className="mt-5">
        <TryExampleGrid />
      </div>
      <h2 className="mt-6 border-t pt-6 font-serif text-xl">
        {web ? "Ask away: the web is on" : "Or give it something to read, and ask"}
      </h2>
      <p className="mt-1 max-w-xl leading-relaxed text-muted-foreground">
        The example library holds the contracts, staff notes and API guides of a fictional company,
        and comes with tasks to try.
      </p>
      <div className="mt-5 flex flex-wrap gap-2">
        <AddExample />
        <Button variant="outline" asChild>
          <Link href="/library/">
            <Upload /> Upload your own
          </Link>
        </Button>
        {!web && (
          <Button variant="outline" onClick={() => turnWeb(true)}>
            <Globe /> Turn on the web
          </Button>
        )}
      </div>
    </Card>
  );
}

function ExampleTasks({ tasks, onTry }: { tasks: string[]; onTry: (task: string) => void }) {
  return (
    <section>
      <h2 className="mb-3 eyebrow">Try on the example library</h2>
      <div className="grid gap-2.5 sm:grid-cols-2">
        {tasks.map((task) => (
          <Card
            key={task}
            asChild
            className="group flex items-center justify-between gap-3 rounded-xl px-4 py-3.5 text-left leading-snug transition-colors hover:border-primary"
          >
            <button onClick={() => onTry(task)}>
              {task} <ArrowUpRight className="text-muted-foreground group-hover:text-primary" />
            </button>
          </Card>
        ))}
      </div>
    </section>
  );
}
