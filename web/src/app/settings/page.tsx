export { Settings as default } from "@/settings/settings";

export const metadata = { title: "Settings" };
