/** Arranges cards. Each keeps its size, and none ends on another object. */
import { HEADING_PREFIX, isNoteNode } from "./canvas_file.ts";
import type { CanvasEditor } from "./canvas_editor.ts";
import { CARD } from "../common/board/choices.ts";
import { boundsOf, contains, dropClear, GAP, nearestClear, overlaps, toGrid } from "../common/board/space.ts";
import type { Box, CanvasNode } from "../common/board/types.ts";

export type AlignSide = "left" | "right" | "top" | "bottom" | "centerX" | "centerY";

type Placed = Box & { readonly id: string };
/** Gives the new places of some cards, keeping them off the obstacles. */
type Arrangement = (obstacles: readonly Box[]) => Placed[];

const HEADING_HEIGHT = 36;
const BETWEEN_TAGS = 3 * GAP;
const UNTAGGED = "Untagged";

const nearSquare = (count: number): number => Math.ceil(Math.sqrt(count));
const boxOf = ({ id, x, y, width, height }: Placed): Placed => ({ id, x, y, width, height });
const bySize = (a: Box, b: Box): number => a.width * a.height - b.width * b.height;
const moved = (boxes: readonly Placed[], dx: number, dy: number): Placed[] =>
  boxes.map((box) => ({ ...box, x: box.x + dx, y: box.y + dy }));

/** Swaps the axes, so that what is written for one direction serves both. */
function turned<Shape extends Box>(boxes: readonly Shape[]): Shape[] {
  return boxes.map((box) => ({ ...box, x: box.y, y: box.x, width: box.height, height: box.width }));
}

/** Row by row from the origin. A column is as wide as its widest box, and a row as high as its highest. */
function inGrid(boxes: readonly Placed[], columns: number, gap = GAP): Placed[] {
  const [widths, heights]: number[][] = [[], []];
  const cellOf = (index: number): [number, number] => [index % columns, Math.floor(index / columns)];
  boxes.forEach(({ width, height }, index) => {
    const [column, row] = cellOf(index);
    widths[column] = Math.max(widths[column] ?? 0, width);
    heights[row] = Math.max(heights[row] ?? 0, height);
  });
  const [lefts, tops] = [widths, heights].map((sizes) => {
    const starts = [0];
    for (const size of sizes) starts.push(starts.at(-1)! + toGrid(size + gap));
    return starts;
  });
  return boxes.map((box, index) => ({ ...boxOf(box), x: lefts[cellOf(index)[0]], y: tops[cellOf(index)[1]] }));
}

/** Moves the boxes as one, if any of them is on an obstacle. */
function asBlock(boxes: readonly Placed[]): Arrangement {
  return (obstacles) => {
    const bounds = boundsOf(boxes);
    const near = obstacles.filter((other) => overlaps(bounds, other));
    if (!boxes.some((box) => near.some((other) => overlaps(box, other)))) return [...boxes];
    const { x, y } = nearestClear(bounds, obstacles, GAP);
    return moved(boxes, x - bounds.x, y - bounds.y);
  };
}

/** The box that holds both, with a margin where the content would stick out. */
function around(group: Box, content: Box): Box {
  if (contains(group, content)) return group;
  const { x, y, width, height } = content;
  return boundsOf([group, { x: x - GAP, y: y - GAP, width: width + 2 * GAP, height: height + 2 * GAP }]);
}

/**
 * Cards that share a group stay in it. If they no longer fit, the group grows, and moves with all that it holds if it
 * would then cover something. Any other group is in the way like anything else.
 */
function arrange(canvas: CanvasEditor, moving: readonly CanvasNode[], arrangement: Arrangement): void {
  const ids = new Set(moving.map(({ id }) => id));
  const others = canvas.nodes.all.filter(({ id }) => !ids.has(id));
  const bounds = boundsOf(moving.filter(isNoteNode));
  const groups = others.filter((node) => node.type === "group" && contains(node, bounds)).sort(bySize);
  const rest = others.filter((node) => !groups.includes(node));
  const inside = rest.filter((node) => groups.some((group) => contains(group, node)));
  let places = arrangement(
    groups.length === 0 ? rest : rest.filter((node) => groups.some((one) => overlaps(one, node))),
  );
  if (groups.length > 0 && !contains(groups[0], boundsOf(places))) {
    let content = boundsOf(places);
    const frames = groups.map((group) => ({ ...content = around(group, content), id: group.id }));
    const all = [...places, ...frames, ...inside.map(boxOf)];
    places = asBlock(all)(rest.filter((node) => !inside.includes(node)));
  }
  for (const { id, x, y, width, height } of places) {
    canvas.nodes.set(id, { x: Math.round(x), y: Math.round(y), width, height });
  }
}

export function order(canvas: CanvasEditor, cards: readonly CanvasNode[], columns = nearSquare(cards.length)): void {
  const { x, y } = boundsOf(cards);
  arrange(canvas, cards, asBlock(moved(inGrid(cards, columns), x, y)));
}

/** Cards that would then cover each other, or something else, slide along the line that they are aligned on. */
export function align(canvas: CanvasEditor, cards: readonly CanvasNode[], side: AlignSide): void {
  const facing = <Shape extends Box>(boxes: readonly Shape[]): Shape[] =>
    ["top", "bottom", "centerY"].includes(side) ? turned(boxes) : [...boxes];
  const share = { left: 0, top: 0, centerX: 0.5, centerY: 0.5, right: 1, bottom: 1 }[side];
  const boxes = facing(cards.map(boxOf)).sort((a, b) => a.y - b.y || a.x - b.x);
  const bounds = boundsOf(boxes);
  arrange(canvas, cards, (obstacles) => {
    const taken = facing(obstacles);
    return facing(boxes.map((box) => {
      const place = dropClear({ ...box, x: Math.round(bounds.x + (bounds.width - box.width) * share) }, taken, 0);
      taken.push(place);
      return { ...box, ...place };
    }));
  });
}

/** Equal gaps between the first card and the last, which moves out if they would be too tight. */
export function distribute(
  canvas: CanvasEditor,
  cards: readonly CanvasNode[],
  direction?: "horizontal" | "vertical",
): void {
  const corners = boundsOf(cards.map((card) => ({ ...card, width: 0, height: 0 })));
  const isVertical = direction ? direction === "vertical" : corners.height > corners.width;
  const facing = (boxes: readonly Placed[]): Placed[] => isVertical ? turned(boxes) : [...boxes];
  const boxes = facing(cards.map(boxOf)).sort((a, b) => a.x - b.x || a.y - b.y);
  const bounds = boundsOf(boxes);
  const free = bounds.width - boxes.reduce((sum, { width }) => sum + width, 0);
  const gap = free > 0 ? free / (boxes.length - 1) : GAP;
  let next = bounds.x;
  const spread = boxes.map((box) => {
    const x = Math.round(next);
    next += box.width + gap;
    return { ...box, x };
  });
  arrange(canvas, cards, asBlock(facing(spread)));
}

/** The tag's heading, which is made if need be. Free text that was once a heading keeps its id and its place. */
function headingFor(canvas: CanvasEditor, tag: string, headings: readonly CanvasNode[], near: Box): CanvasNode {
  const there = headings.find(({ noteboard }) => noteboard!.sourceTag === tag);
  if (there) return there;
  let id = HEADING_PREFIX + tag;
  for (let count = 2; canvas.nodes.get(id); count++) id = `${HEADING_PREFIX}${tag}:${count}`;
  const box = { x: near.x, y: near.y, width: CARD.width, height: HEADING_HEIGHT };
  canvas.nodes.set(id, { type: "text", text: tag || UNTAGGED, ...box, noteboard: { kind: "heading", sourceTag: tag } });
  return canvas.nodes.get(id)!;
}

/** Gives "" for a card without a tag, and undefined for what is no card. */
type TagOf = (node: CanvasNode) => string | undefined;

const byTag = (a: string, b: string): number => Number(!a) - Number(!b) || a.localeCompare(b, "en", { numeric: true });

/** Cards go under their tags' headings. Those that the person has put in groups of their own are sorted there. */
export function rearrange(canvas: CanvasEditor, cards: readonly CanvasNode[], tagOf: TagOf): void {
  const groups = canvas.nodes.all.filter(({ type }) => type === "group").sort(bySize);
  const members = Map.groupBy(cards, (card) => groups.find((group) => contains(group, card)));
  if (members.size <= 1) return underHeadings(canvas, cards, tagOf, ...members.keys());
  const asTheyAre = (some: readonly CanvasNode[]): CanvasNode[] => some.map(({ id }) => canvas.nodes.get(id)!);
  for (const [group, own] of members) {
    if (!group) continue;
    const room = group.x + group.width - boundsOf(own).x + GAP;
    const columns = Math.max(1, Math.floor(room / toGrid(Math.max(...own.map(({ width }) => width)) + GAP)));
    order(canvas, asTheyAre(own).sort((a, b) => byTag(tagOf(a)!, tagOf(b)!) || a.y - b.y || a.x - b.x), columns);
  }
  if (members.has(undefined)) underHeadings(canvas, members.get(undefined)!, tagOf);
}

/** A block for each first tag, under a heading. */
function underHeadings(canvas: CanvasEditor, cards: readonly CanvasNode[], tagOf: TagOf, within?: Box): void {
  const headings = canvas.nodes.all.filter(({ noteboard }) => noteboard?.kind === "heading");
  const inUse = new Set<unknown>(canvas.nodes.all.flatMap((node) => tagOf(node) ?? []));
  canvas.removeNodes(headings.filter(({ noteboard }) => !inUse.has(noteboard!.sourceTag)).map(({ id }) => id));

  const groups = [...Map.groupBy(cards, (card) => tagOf(card)!)].sort(([a], [b]) => byTag(a, b));
  const corner = boundsOf(cards);
  const moving = [...cards];
  const blocks = groups.map(([tag, members]) => {
    const heading = headingFor(canvas, tag, headings, corner);
    moving.push(heading);
    const below = moved(inGrid(members, nearSquare(members.length)), 0, toGrid(heading.height));
    return [{ ...boxOf(heading), x: 0, y: 0 }, ...below];
  });
  const origin = boundsOf(moving.filter((node) => !within || contains(within, node)));
  const corners = inGrid(
    blocks.map((block) => ({ id: "", ...boundsOf(block) })),
    nearSquare(blocks.length),
    BETWEEN_TAGS,
  );
  const places = blocks.flatMap((block, index) =>
    moved(block, origin.x + corners[index].x, origin.y + corners[index].y)
  );
  arrange(canvas, moving, asBlock(places));
}
