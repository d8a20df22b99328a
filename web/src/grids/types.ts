import type { components } from "@/api/schema";

type Schemas = components["schemas"];

export type Cell = Schemas["Cell"];
export type Fill = Schemas["Fill"];
export type Grid = Schemas["Grid"];
export type GridContents = Schemas["GridContents"];
export type Learning = Schemas["ColumnLearning"];
export type Playbook = Schemas["Playbook"];
export type Quote = Schemas["Quote"];
export type Question = Schemas["GridQuestion"];
export type Rows = Schemas["Rows"];
export type ShareChange = Schemas["ShareChange"];
export type Sharing = Schemas["Sharing"];

export type Place = Pick<Cell, "row_id" | "column_id">;

/** A row: what it came with, and its answers. */
export interface Line {
  row: number;
  values: string[];
  cells: Cell[];
  assignee?: string;
}

export type Sheet = Grid & { lines: Line[] };

/** A static export has no dynamic paths, so a grid is named in the query string. */
export const gridHref = (id: string) => `/grids/?g=${id}`;

export const ofGrid = (grid_id: string) => ({ params: { path: { grid_id } } });

/** By its ids, since the rows may have moved while it was open. */
export const ofCell = (grid_id: string, { row_id, column_id }: Place) => ({
  params: { path: { grid_id, row: row_id, column: column_id } },
});
