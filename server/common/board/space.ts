/** Finds room on a canvas. */
import { CARD, GRID } from "./choices.ts";
import type { Box, CanvasNode } from "./types.ts";

export type Point = Pick<Box, "x" | "y">;
export type Size = Pick<Box, "width" | "height">;

export const GAP = GRID;
const COLUMNS = { least: 4, most: 16 };

export const toGrid = (value: number): number => Math.ceil(value / GRID) * GRID + 0;
const COLUMN_STEP = toGrid(CARD.width + GAP);

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(outer: Box, inner: Box): boolean {
  return inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width &&
    inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

export function boundsOf(boxes: readonly Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Moves the box down until it is at least `margin` from every obstacle. */
export function dropClear(box: Box, obstacles: readonly Box[], margin: number): Box {
  const inTheWay = obstacles.filter(({ x, width }) => x < box.x + box.width + margin && box.x < x + width + margin);
  let { y } = box;
  for (const other of inTheWay.sort((a, b) => a.y - b.y)) {
    if (other.y >= y + box.height + margin) break;
    if (y < other.y + other.height + margin) y = toGrid(other.y + other.height + GAP);
  }
  return { ...box, y };
}

/** A free place for the box that is near to where it is: below it, or in a column to either side. */
export function nearestClear(box: Box, obstacles: readonly Box[], margin: number): Box {
  const step = toGrid(box.width + GAP);
  const places = [0, 1, -1, 2, -2].map((column) => dropClear({ ...box, x: box.x + column * step }, obstacles, margin));
  const distance = ({ x, y }: Box): number => Math.hypot(x - box.x, y - box.y);
  return places.reduce((best, place) => distance(place) < distance(best) ? place : best);
}

/** Hands out places for new cards: near a point, or else in reading order from the top left of what is there. */
export class FreeSpace {
  readonly #obstacles: Box[];
  readonly #origin: Point;
  readonly #isAimed: boolean;
  readonly #columns: number;

  constructor(nodes: readonly CanvasNode[], count: number, at?: Point) {
    // Whoever points into a group wants the card there.
    const isAround = (node: CanvasNode): boolean =>
      node.type === "group" && contains(node, { ...at!, width: 0, height: 0 });
    this.#obstacles = at ? nodes.filter((node) => !isAround(node)) : [...nodes];
    const corner = boundsOf(nodes);
    this.#origin = at ? { x: Math.round(at.x), y: Math.round(at.y) } : { x: toGrid(corner.x), y: toGrid(corner.y) };
    this.#isAimed = at !== undefined && count === 1;
    const square = Math.ceil(Math.sqrt(count + (at ? 0 : nodes.length)));
    this.#columns = Math.min(COLUMNS.most, Math.max(COLUMNS.least, square));
  }

  take(size: Size): Box {
    const wanted = { ...this.#origin, ...size };
    const box = this.#isAimed ? nearestClear(wanted, this.#obstacles, 0) : this.#highestClear(wanted);
    this.#obstacles.push(box);
    return box;
  }

  /** In one of the columns, or just beside one of the latest cards, which may be wider than a column. */
  #highestClear(wanted: Box): Box {
    const columns = Array.from({ length: this.#columns }, (_, column) => wanted.x + column * COLUMN_STEP);
    const beside = this.#obstacles.slice(-COLUMNS.least).map(({ x, width }) => toGrid(x + width + GAP));
    const lefts = [...new Set([...columns, ...beside.filter((x) => x > wanted.x && x < columns.at(-1)!)])];
    return lefts.sort((a, b) => a - b).map((x) => dropClear({ ...wanted, x }, this.#obstacles, GAP))
      .reduce((best, place) => place.y < best.y ? place : best);
  }
}
