export { Memories as default } from "@/memory/memories";

export const metadata = { title: "Memory" };
