import type { components } from "@/api/schema";

type Schemas = components["schemas"];

export type Cell = Schemas["Cell"];
export type Fill = Schemas["Fill"];
export type Grid = Schemas["Grid"];
export type GridContents = Schemas["GridContents"];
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

export const ofCell = (grid_id: string, { row, column }: Cell) => ({
  params: { path: { grid_id, row, column } },
});
