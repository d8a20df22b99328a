import type { Plan, Step } from "@/api/types";

/** The two ends of every graph. No step has these ids. */
export const TASK = "(task)";
export const ANSWER = "(answer)";

export type Edge = [from: string, to: string];

/** What flows into what. A for_each fans out to its children, and its result leaves from them. */
export function edgesOf({ steps, answer_from }: Plan): Edge[] {
  const childrenOf = (id: string) => steps.filter((step) => step.parent === id);

  function exits(id: string) {
    const children = childrenOf(id);
    const last = children.filter(
      (child) => !children.some(({ needs }) => needs.includes(child.id)),
    );
    return last.length ? last.map((child) => child.id) : [id];
  }

  function entries({ parent, needs }: Step) {
    if (!parent) return needs.length ? needs.flatMap(exits) : [TASK];
    const siblings = childrenOf(parent).filter(({ id }) => needs.includes(id));
    return siblings.length ? siblings.map(({ id }) => id) : [parent];
  }

  return [
    ...steps.flatMap((step) => entries(step).map((from): Edge => [from, step.id])),
    ...answer_from.flatMap(exits).map((from): Edge => [from, ANSWER]),
  ];
}
