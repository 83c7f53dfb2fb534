import type { CanvasEdge } from "../../../server/common/board/types.ts";
import { newId } from "../model/layout.ts";
import type { Link, Session } from "../session.ts";

/** The link for moving one end of an edge. */
export function linkFromEnd(edge: CanvasEdge, end: "from" | "to"): Link {
  const fixed = end === "from" ? "to" : "from";
  return { node: edge[`${fixed}Node`], side: edge[`${fixed}Side`], moved: { edge: edge.id, end } };
}

/** Ends a link, with an edge if it has reached another node. */
export function connect(session: Session, link: Link | undefined): void {
  session.showPassing({});
  if (!link?.target || link.target.node === link.node || !session.model.layout.nodes.has(link.target.node)) return;
  const { node, side, target, moved } = link;
  const edge = moved
    ? { id: moved.edge, [`${moved.end}Node`]: target.node, [`${moved.end}Side`]: target.side }
    : { id: newId(), fromNode: node, fromSide: side, toNode: target.node, toSide: target.side };
  session.edit({ edges: [edge] });
  session.select([edge.id]);
}

export function setArrows(session: Session, fromEnd: CanvasEdge["fromEnd"], toEnd: CanvasEdge["toEnd"]): void {
  session.edit({ edges: session.selectedEdges.map(({ id }) => ({ id, fromEnd, toEnd })) });
}

export function reverseEdges(session: Session): void {
  const edges = session.selectedEdges.map(({ id, fromNode, fromSide, toNode, toSide }) => {
    const sides = Object.entries({ fromSide: toSide, toSide: fromSide });
    const unset = sides.filter(([, side]) => !side).map(([key]) => key);
    return { id, fromNode: toNode, toNode: fromNode, ...Object.fromEntries(sides), unset };
  });
  session.edit({ edges });
}

const walkedFrom = new WeakMap<Session, string>();

/** Selects, each in turn, the edges of the node that was last selected. This is the keyboard's way to them. */
export function selectNextEdge(session: Session): void {
  const [[node], [current]] = [session.selectedNodes, session.selectedEdges];
  const touches = (edge: CanvasEdge, id?: string): boolean => edge.fromNode === id || edge.toNode === id;
  const id = node?.id ?? (touches(current, walkedFrom.get(session)) ? walkedFrom.get(session)! : current.fromNode);
  walkedFrom.set(session, id);
  const edges = session.model.layout.edgeList.filter((edge) => touches(edge, id));
  session.select([edges[edges.indexOf(current) + 1]?.id ?? id]);
}
