// Draws a flow graph as SVG.

import dagre from "@dagrejs/dagre";
import type { FlowBlock, FlowGraph } from "../compiler/index.ts";
import { svg } from "../dom.ts";

/** The font is monospaced, so text can be measured without drawing it. */
const [CHARACTER_WIDTH, LINE_HEIGHT, PADDING] = [6.65, 15, 8];
const [MAX_LINES, MAX_COLUMNS] = [12, 46];

interface Line {
  text: string;
  origin: number;
}

function linesOf({ label, code }: FlowBlock): Line[] {
  const shortened = (text: string) => (text.length > MAX_COLUMNS ? `${text.slice(0, MAX_COLUMNS - 1)}…` : text);
  const texts = code.text.split("\n");
  const lines = code.origins.map((origin, index) => ({
    text: shortened(texts[index]?.replace(/\s+/g, " ") ?? ""),
    origin,
  }));
  const extra = lines.length - MAX_LINES + 1;
  if (extra > 1) lines.splice(MAX_LINES / 2, extra, { text: `… ${extra} more`, origin: 0 });
  return label ? [{ text: shortened(label), origin: -1 }, ...lines] : lines;
}

/** A smooth line that starts and ends where the layout says. */
function curve([first, ...rest]: { x: number; y: number }[]): string {
  const bends = rest.map(({ x, y }, index) => {
    const next = rest[index + 1];
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return `M${first?.x},${first?.y} ${bends.join(" ")}`;
}

export function drawGraph({ function: name, blocks }: FlowGraph): SVGElement {
  const layout = new dagre.graphlib.Graph();
  layout.setGraph({ nodesep: 24, ranksep: 32, marginx: 16, marginy: 16 });
  const texts = blocks.map(linesOf);
  texts.forEach((lines, index) => {
    const width = Math.max(...lines.map(({ text }) => text.length), 4) * CHARACTER_WIDTH + 2 * PADDING;
    layout.setNode(String(index), { width, height: lines.length * LINE_HEIGHT + 2 * PADDING });
  });
  blocks.forEach(({ successors }, index) => {
    for (const successor of successors) layout.setEdge(String(index), String(successor), {});
  });
  dagre.layout(layout);

  const nodes = texts.map((lines, index) => {
    const { x, y, width, height } = layout.node(String(index));
    const rows = lines.map(({ text, origin }, row) => {
      const place = { x: PADDING, y: PADDING + (row + 0.75) * LINE_HEIGHT };
      return svg("text", { ...place, class: origin < 0 ? "label" : "", "data-origin": origin }, text);
    });
    const transform = `translate(${x - width / 2} ${y - height / 2})`;
    return svg("g", { class: "block", transform }, svg("rect", { width, height, rx: 6 }), ...rows);
  });
  const edges = layout.edges().map((edge) => {
    const { x, y, width, height } = layout.node(edge.v);
    const right = x + width / 2;
    const loop = `M${right},${y + height / 4} C${right + 28},${y + height / 4} ${right + 28},${y - height / 4} ${right},${y - height / 4}`;
    const d = edge.v === edge.w ? loop : curve(layout.edge(edge).points);
    return svg("path", { d, class: layout.node(edge.w).y <= y ? "edge back" : "edge", "marker-end": "url(#arrow)" });
  });
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" };
  const [width, height] = [(layout.graph().width ?? 0) + 16, layout.graph().height ?? 0];
  const label = `Flow graph of ${name}: ${blocks.length} blocks, ${edges.length} edges`;
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    svg("marker", arrow, svg("path", { d: "M0,0 L8,4 L0,8 z" })),
    ...edges,
    ...nodes,
  );
  picture.style.setProperty("--width", `${width}px`);
  return picture;
}
