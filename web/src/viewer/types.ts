import type { components } from "@/api/schema";

export type Viewed = components["schemas"]["Viewed"];
export type PlacedLine = components["schemas"]["PlacedLine"];

/** A stretch of a text, in UTF-16 units. */
export interface Stretch {
  start: number;
  end: number;
}

export const ofText = (version: string) => ({ params: { path: { version } } });
