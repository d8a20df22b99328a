export { Patterns as default } from "@/patterns/patterns";

export const metadata = { title: "Patterns" };
