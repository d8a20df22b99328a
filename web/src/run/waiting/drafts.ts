import type { Script } from "./request";

/** A step as it is typed. An argument that is not one line of text is typed as JSON. */
export interface Draft {
  id: string;
  tool: string;
  args: { name: string; text: string; isJson: boolean }[];
  answers: boolean;
}

/** The steps that can be added, with the arguments that each begins with. */
export const BLANKS: Record<string, Record<string, unknown>> = {
  lookup: { about: "", question: "", expects: "text" },
  gather: { topic: "", angle: "" },
  call: { tool: "", arguments: {} },
};

export const draftOf = (id: string, tool: string, args: object, answers: boolean): Draft => ({
  id,
  tool,
  answers,
  args: Object.entries(args).map(([name, value]) => {
    const isJson = typeof value !== "string" || value.includes("\n");
    return { name, isJson, text: isJson ? JSON.stringify(value) : value };
  }),
});

export const draftsOf = ({ steps, answer_from }: Script) =>
  steps.map(({ id, tool, args }) => draftOf(id, tool, args, answer_from.includes(id)));

export const nextId = (drafts: Draft[]) =>
  `s${1 + Math.max(0, ...drafts.map(({ id }) => Number(id.slice(1))))}`;

export function isValidJson(text: string) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The answer's steps keep the order that they had, since it is that of a report's sections. */
export function scriptOf(drafts: Draft[], before: Script): Script {
  const answering = drafts.filter(({ answers }) => answers).map(({ id }) => id);
  const kept = before.answer_from.filter((id) => answering.includes(id));
  return {
    steps: drafts.map(({ id, tool, args }) => ({
      id,
      tool,
      args: Object.fromEntries(
        args.map(({ name, text, isJson }) => [name, isJson ? JSON.parse(text) : text]),
      ),
    })),
    answer_from: [...new Set([...kept, ...answering])],
  };
}
