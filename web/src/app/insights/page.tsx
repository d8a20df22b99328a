export { Insights as default } from "@/insights/insights";

export const metadata = { title: "Insights" };
