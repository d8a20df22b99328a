import { BookMarked, ListChecks, NotebookPen, SlidersHorizontal, Waypoints } from "lucide-react";

export const KINDS = {
  pattern: {
    label: "Pattern",
    icon: Waypoints,
    about: "A plan that worked, with slots where the names were.",
    source: "When a run passes its checks, its plan is kept as a pattern.",
  },
  question: {
    label: "Question",
    icon: ListChecks,
    about: "Where its answer is and what counts, from the cells that you reviewed.",
    source: "Confirm or correct a cell of a grid, and its question learns from that.",
  },
  lesson: {
    label: "Lesson",
    icon: NotebookPen,
    about: "Advice for one kind of task.",
    source: "Lessons come from your notes on a run, from wrong answers and from recoveries.",
  },
  fact: {
    label: "Fact",
    icon: BookMarked,
    about: "Something that you said about your world.",
    source: "Say “Remember that our carrier is Halden Freight” in a chat, or add one here.",
  },
  preference: {
    label: "Preference",
    icon: SlidersHorizontal,
    about: "How you want things done.",
    source: "Say “Always cover security” in a chat, or add one here.",
  },
};
