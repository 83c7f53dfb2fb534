/** Going from node to node without a pointer. */
import type { CanvasNode } from "../../../server/common/board/types.ts";
import { centreOf, distance, leastBy, neighbourOf, type Point } from "../canvas/geometry.ts";
import type { Session } from "../session.ts";

/** Selects the next node in a direction, or while an edge is being drawn, makes it the target. */
export function walk(session: Session, direction: Point, isAdding = false): void {
  const { model: { layout }, viewport, passing: { link } } = session;
  const from = link
    ? layout.nodes.get(link.target?.node ?? link.node)
    : session.selectedNodes.at(-1) ?? layout.nodes.get(session.selectedEdges[0]?.fromNode);
  const nodes = layout.nodeList.filter((node) => !session.isDimmed(node) && node.id !== link?.node);
  const spots = nodes.map((node) => ({ node, ...spotOf(node) }));
  const next = from
    ? neighbourOf(spotOf(from), spots, direction)?.node
    : leastBy(nodes, (node) => distance(spotOf(node), viewport.view));
  if (!next) return;
  if (link) session.showPassing({ link: { ...link, target: { node: next.id } } });
  else session.select([...isAdding ? [...session.selection].filter((id) => id !== next.id) : [], next.id]);
  viewport.keepInView(next);
}

/** A group is known by its label's corner, since its middle may be that of a node inside it. */
function spotOf(node: CanvasNode): Point {
  return node.type === "group" ? { x: node.x, y: node.y } : centreOf(node);
}

/** In reading order. */
export function matchesOf(session: Session): CanvasNode[] {
  return session.model.layout.nodeList.filter((node) => session.passesFilter(node))
    .sort((a, b) => a.y - b.y || a.x - b.x);
}

export function stepThroughMatches(session: Session, step: 1 | -1): void {
  const matches = matchesOf(session);
  const at = matches.findIndex(({ id }) => session.selection.has(id));
  const next = matches.at(at < 0 ? Math.min(step, 0) : (at + step) % matches.length);
  if (next) session.reveal(next.id);
}
