import type { CanvasNode } from "../../../server/common/board/types.ts";
import type { Session } from "../session.ts";
import { contains, grown, leastBy, type Point, pointBox } from "./geometry.ts";

const RIM_PIXELS = 8;

/**
 * The topmost node at a point, by geometry, since a crowded view has no elements. The inside of a group counts as
 * empty canvas until the group is selected, or if `isInsideEnough`.
 */
export function nodeAt(session: Session, point: Point, { isInsideEnough = false } = {}): CanvasNode | undefined {
  const { nodeList } = session.model.layout;
  const spot = pointBox(point);
  const card = nodeList.findLast((node) => node.type !== "group" && contains(node, spot));
  if (card) return card;
  const rim = RIM_PIXELS / session.viewport.zoom;
  const groups = nodeList.filter((node) =>
    node.type === "group" && contains(grown(node, rim), spot) &&
    (isInsideEnough || session.selection.has(node.id) || !contains(grown(node, -rim), spot))
  );
  return leastBy(groups, ({ width, height }) => width * height);
}
