import type { components } from "@/api/schema";

type Schemas = components["schemas"];

export type Cell = Schemas["Cell"];
export type Fill = Schemas["Fill"];
export type Grid = Schemas["Grid"];
export type GridContents = Schemas["GridContents"];
export type Question = Schemas["GridQuestion"];
export type Rows = Schemas["Rows"];

/** A row: what it came with, and its answers. */
export interface Line {
  row: number;
  values: string[];
  cells: Cell[];
}

export type Sheet = Grid & { lines: Line[] };

/** A static export has no dynamic paths, so a grid is named in the query string. */
export const gridHref = (id: string) => `/grids/?g=${id}`;

export const ofGrid = (grid_id: string) => ({ params: { path: { grid_id } } });

/** By its ids, since the rows may have moved while it was open. */
export const ofCell = (grid_id: string, { row_id, column_id }: Cell) => ({
  params: { path: { grid_id, row: row_id, column: column_id } },
});
