import { html, nothing, svg } from "lit";
import type { CanvasEdge } from "../../../server/common/board/types.ts";
import { tintOfCode } from "../colors.ts";
import type { Session } from "../session.ts";
import { type Curve, curveBetween, LONGEST_REACH } from "./curves.ts";
import { boundsOf, type Box, grown, overlaps } from "./geometry.ts";

export interface ShownEdge {
  readonly id: string;
  readonly color?: string;
  readonly label?: string;
  readonly curve: Curve;
  readonly isDimmed: boolean;
}

function endsOf({ model: { layout } }: Session, edge: CanvasEdge) {
  return [layout.nodes.get(edge.fromNode)!, layout.nodes.get(edge.toNode)!];
}

export function curveOf(session: Session, edge: CanvasEdge): Curve {
  const [from, to] = endsOf(session, edge);
  return curveBetween(session.boxOf(from), session.boxOf(to), edge);
}

/** Those that may cross a region, but for one whose end is being dragged. */
export function edgesIn(session: Session, region: Box): ShownEdge[] {
  const reach = grown(region, LONGEST_REACH);
  return session.model.layout.edgeList.flatMap((edge) => {
    const ends = endsOf(session, edge);
    const isNear = overlaps(reach, boundsOf(ends.map((node) => session.boxOf(node))));
    if (!isNear || edge.id === session.passing.link?.moved?.edge) return [];
    const { id, color, label } = edge;
    return { id, color, label, curve: curveOf(session, edge), isDimmed: ends.some((node) => session.isDimmed(node)) };
  });
}

export function curvePaths({ line, arrows }: Curve): unknown {
  return svg`
    <path class="line" d=${line}></path>
    <path class="arrows" d=${arrows}></path>
  `;
}

export function edgeLine({ selection }: Session, { id, color, curve, isDimmed }: ShownEdge): unknown {
  return svg`
    <g class="edge" data-item=${id} style="--tint: ${tintOfCode(color)}" ?data-selected=${selection.has(id)}
      ?data-dimmed=${isDimmed}>
      <path class="reach" d=${curve.line}></path>${curvePaths(curve)}
    </g>
  `;
}

export function edgeLabel({ captions }: Session, { id, label, curve: { middle }, isDimmed }: ShownEdge): unknown {
  if (!label || isDimmed || captions.open?.edge?.id === id) return nothing;
  return html`<div class="edge-label" data-item=${id} style="left: ${middle.x}px; top: ${middle.y}px">${
    String(label)
  }</div>`;
}
