"use client";

import { Waypoints } from "lucide-react";

import { useMemories } from "@/api/queries";
import { Empty } from "@/components/empty";
import { Loaded } from "@/components/loaded";
import { View } from "@/components/view";

import { PatternCard } from "./pattern-card";

export function Patterns() {
  return (
    <View
      title="Patterns"
      about="Plans that worked, with slots where the names were. A task with the same wording is replayed with no planner call, and a pattern that keeps losing is retired."
    >
      <Loaded query={useMemories()}>
        {(memories) =>
          memories.length ? (
            memories.map((memory) => <PatternCard key={memory.id} memory={memory} />)
          ) : (
            <Empty
              icon={Waypoints}
              title="Nothing learned yet"
              about="When a run passes its checks, its plan is kept here."
              link={{ href: "/", label: "Ask a question" }}
            />
          )
        }
      </Loaded>
    </View>
  );
}
