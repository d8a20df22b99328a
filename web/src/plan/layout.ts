import { Graph, layout } from "@dagrejs/dagre";

import { ANSWER, type Edge, TASK } from "./edges";

interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  lines: { from: string; to: string; path: string }[];
}

const END = { width: 28, height: 28 };

/** From the roomiest to the tightest. */
const SHAPES = [
  { across: true, width: 272, height: 88, gap: 48 },
  { across: true, width: 224, height: 88, gap: 40 },
  { across: false, width: 272, height: 88, gap: 24 },
  { across: true, width: 204, height: 88, gap: 24 },
  { across: false, width: 148, height: 120, gap: 28 },
];

/** The lowest shape of the graph that fits in `room` pixels across, or else the narrowest. */
export function draw(edges: Edge[], room: number): Drawing {
  const drawings = SHAPES.map((shape) => drawAs(edges, shape));
  const fitting = drawings.filter(({ width }) => width <= room);
  return fitting.length ? least(fitting, "height") : least(drawings, "width");
}

const least = (drawings: Drawing[], side: "width" | "height") =>
  drawings.reduce((best, other) => (other[side] < best[side] ? other : best));

function drawAs(edges: Edge[], { across, gap, ...size }: (typeof SHAPES)[number]): Drawing {
  const graph = new Graph().setGraph({ rankdir: across ? "LR" : "TB", ranksep: gap, nodesep: 12 });
  for (const id of new Set(edges.flat()))
    graph.setNode(id, { ...(id === TASK || id === ANSWER ? END : size) });
  for (const [from, to] of edges) graph.setEdge(from, to, {});
  // Steps stay in the order of the plan, which matters more than the odd crossing.
  layout(graph, { disableOptimalOrderHeuristic: true });

  function port(id: string, side: 1 | -1): Point {
    const { x, y, width, height } = graph.node(id);
    return across ? { x: x + (side * width) / 2, y } : { x, y: y + (side * height) / 2 };
  }

  function box(id: string): Box {
    const { x, y, width, height } = graph.node(id);
    return { left: x - width / 2, top: y - height / 2, width, height };
  }

  function line([from, to]: Edge) {
    // Every second point is where the edge passes a row of steps. The others only add wiggles.
    const points: Point[] = graph.edge(from, to).points.slice(1, -1);
    const passing = points.filter((_, index) => index % 2 === 1);
    return { from, to, path: curve([port(from, 1), ...passing, port(to, -1)], across) };
  }

  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: new Map(graph.nodes().map((id) => [id, box(id)])),
    lines: edges.map(line),
  };
}

function curve(points: Point[], across: boolean) {
  const pieces = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    if (!last) return `M${x},${y}`;
    const middle = { x: (last.x + x) / 2, y: (last.y + y) / 2 };
    return across
      ? `C${middle.x},${last.y} ${middle.x},${y} ${x},${y}`
      : `C${last.x},${middle.y} ${x},${middle.y} ${x},${y}`;
  });
  return pieces.join(" ");
}
