export { History as default } from "@/history/history";

export const metadata = { title: "History" };
