/** Lets a node grow without covering another, or leaving its group. */
import { contains, GAP, overlaps, toGrid } from "../common/board/space.ts";
import type { Box, CanvasNode } from "../common/board/types.ts";
import type { ListEditor } from "./item_list.ts";

const bottomOf = ({ y, height }: Box): number => y + height;

/** What lies below is pushed down, a group with its contents, and the groups around whatever moves are stretched. */
export function stretchDown(nodes: ListEditor<CanvasNode>, grown: CanvasNode, height: number): void {
  const all = nodes.all;
  const groups = all.filter(({ type }) => type === "group");
  const boxes = new Map<CanvasNode, Box>([[grown, { ...grown, height }]]);
  const boxOf = (node: CanvasNode): Box => boxes.get(node) ?? node;

  const stretchGroupsAround = (node: CanvasNode): void => {
    for (const group of groups.filter((group) => group !== node && contains(group, node))) {
      const box = boxOf(group);
      const needed = bottomOf(boxOf(node)) + Math.min(GAP, bottomOf(group) - bottomOf(node)) - box.y;
      if (needed <= box.height) continue;
      boxes.set(group, { ...box, height: needed });
      stretchGroupsAround(group);
    }
  };

  stretchGroupsAround(grown);
  // From the top down, so that all that can push a node has found its place before it.
  for (const node of all.filter(({ y }) => y >= bottomOf(grown)).sort((a, b) => a.y - b.y)) {
    let { y } = node;
    for (const [other, box] of boxes) {
      if (other.type === "group" && contains(other, node)) y = Math.max(y, node.y + box.y - other.y);
      else if (node.y >= bottomOf(other) && overlaps({ ...other, height: bottomOf(box) - other.y }, node)) {
        y = Math.max(y, toGrid(bottomOf(box) + GAP));
      }
    }
    if (y === node.y) continue;
    boxes.set(node, { ...boxOf(node), y });
    stretchGroupsAround(node);
  }
  for (const [{ id }, { y, height }] of boxes) nodes.set(id, { y, height });
}
