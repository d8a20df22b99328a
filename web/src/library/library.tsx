"use client";

import { Library as LibraryIcon } from "lucide-react";

import { useLibrary, useSources } from "@/api/queries";
import type { LibraryState } from "@/api/types";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { Progress } from "@/components/ui/progress";
import { View } from "@/components/view";
import { counted } from "@/lib/format";

import { DropZone } from "./drop-zone";
import { AddExample } from "./example";
import { SourceList } from "./source-list";

export function Library() {
  return (
    <View title="Library" about="The documents that your runs read and quote.">
      <Loaded query={useLibrary()}>
        {(library) => (
          <>
            <DropZone library={library} />
            <Contents library={library} />
          </>
        )}
      </Loaded>
    </View>
  );
}

function Contents({ library: { sources, passages, embedding_left } }: { library: LibraryState }) {
  return (
    <Loaded query={useSources()}>
      {(listed) =>
        listed.length ? (
          <>
            <h2 className="pt-3 eyebrow">
              {counted(sources, "source")} · {counted(passages, "passage")}
            </h2>
            {embedding_left > 0 && (
              <Progress
                label={`Embedding: ${counted(embedding_left, "passage")} can be found by keyword only so far`}
                share={Math.max(1 - embedding_left / passages, 0)}
              />
            )}
            <SourceList sources={listed} />
          </>
        ) : (
          <Empty
            icon={LibraryIcon}
            title="The library is empty"
            about="Upload your own documents, or start with those of a fictional company."
          >
            <AddExample />
          </Empty>
        )
      }
    </Loaded>
  );
}
