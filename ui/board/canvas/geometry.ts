/** Points and boxes, in the canvas's own units unless a name says otherwise. */
import { GRID } from "../../../server/common/board/choices.ts";
import { boundsOf, contains, overlaps, type Point, type Size } from "../../../server/common/board/space.ts";
import type { Box, Side } from "../../../server/common/board/types.ts";

export { boundsOf, type Box, contains, GRID, overlaps, type Point, type Side, type Size };

/** The way out of a box through each side. */
export const OUTWARD: Record<Side, Point> = {
  top: { x: 0, y: -1 },
  right: { x: 1, y: 0 },
  bottom: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
};
export const SIDES = Object.keys(OUTWARD) as Side[];

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const centreOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export function boxBetween(a: Point, b: Point): Box {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

export function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export const pointBox = (point: Point): Box => ({ ...point, width: 0, height: 0 });

export function middleOfSide(box: Box, side: Side): Point {
  const { x, y } = centreOf(box);
  return { x: x + OUTWARD[side].x * box.width / 2, y: y + OUTWARD[side].y * box.height / 2 };
}

export function sideFacing(box: Box, point: Point): Side {
  const { x, y } = centreOf(box);
  const [across, down] = [(point.x - x) / (box.width || 1), (point.y - y) / (box.height || 1)];
  return Math.abs(across) >= Math.abs(down) ? across < 0 ? "left" : "right" : down < 0 ? "top" : "bottom";
}

/** Where `box` goes when `from`, which holds it, is stretched to `to`. */
export function stretched(box: Box, from: Box, to: Box): Box {
  const [across, down] = [to.width / (from.width || 1), to.height / (from.height || 1)];
  return {
    x: Math.round(to.x + (box.x - from.x) * across),
    y: Math.round(to.y + (box.y - from.y) * down),
    width: Math.max(GRID, Math.round(box.width * across)),
    height: Math.max(GRID, Math.round(box.height * down)),
  };
}

export function leastBy<T>(items: Iterable<T>, cost: (item: T) => number): T | undefined {
  let [best, least]: [T | undefined, number] = [undefined, Infinity];
  for (const item of items) {
    const value = cost(item);
    if (value < least) [best, least] = [item, value];
  }
  return best;
}

/** The nearest point in a direction. One that is straight ahead beats a nearer one off to the side. */
export function neighbourOf<T extends Point>(from: Point, points: Iterable<T>, direction: Point): T | undefined {
  return leastBy(points, ({ x, y }) => {
    const ahead = (x - from.x) * direction.x + (y - from.y) * direction.y;
    const aside = Math.abs((x - from.x) * direction.y + (y - from.y) * direction.x);
    return ahead > 0 ? ahead + 3 * aside : Infinity;
  });
}
