export { Library as default } from "@/library/library";

export const metadata = { title: "Library" };
