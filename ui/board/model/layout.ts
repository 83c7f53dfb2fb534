import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { CanvasEdge, CanvasNode, ListPatch } from "../../../server/common/board/types.ts";

export type ItemPatch = { readonly id: string; readonly unset?: string[]; readonly [key: string]: unknown };

/** As `board_edit_canvas` takes it. */
export interface CanvasEdit {
  readonly nodes?: ItemPatch[];
  readonly edges?: ItemPatch[];
  readonly removeNodes?: string[];
  readonly removeEdges?: string[];
  /** The text that typing replaces. The host refuses the edit if the item has another. */
  readonly expected?: { readonly id: string; readonly text: string };
  /** Steps of the same nodes by the keyboard are one entry in history. */
  readonly nudge?: boolean;
}

export function patched<Item extends { id: string }>(
  before: ReadonlyMap<string, Item>,
  patch?: ListPatch<Item>,
): ReadonlyMap<string, Item> {
  if (!patch) return before;
  const items = new Map(before);
  for (const id of patch.removed) items.delete(id);
  for (const item of patch.set) items.set(item.id, item);
  return patch.order ? new Map(patch.order.map((id) => [id, items.get(id)!])) : items;
}

/** A patch for an item that has gone is passed over, unless it has `wholeKey` and so is a new item. */
function merged<Item extends { id: string }>(
  items: ReadonlyMap<string, Item>,
  wholeKey: string,
  patches: ItemPatch[] = [],
  removed: string[] = [],
): ReadonlyMap<string, Item> {
  const set = patches.filter((patch) => items.has(patch.id) || wholeKey in patch).map(({ unset = [], ...patch }) => {
    const item: Record<string, unknown> = { ...items.get(patch.id), ...patch };
    for (const key of unset) delete item[key];
    return item as Item;
  });
  return patched(items, { set, removed });
}

/** A canvas's nodes and edges at one moment. */
export class Layout {
  /** From back to front. */
  readonly nodeList: readonly CanvasNode[];
  /** Those whose two nodes exist. */
  readonly edgeList: readonly CanvasEdge[];

  constructor(
    readonly nodes: ReadonlyMap<string, CanvasNode> = new Map(),
    readonly edges: ReadonlyMap<string, CanvasEdge> = new Map(),
  ) {
    this.nodeList = [...nodes.values()];
    this.edgeList = [...edges.values()].filter(({ fromNode, toNode }) => nodes.has(fromNode) && nodes.has(toNode));
  }

  edited(edit: CanvasEdit): Layout {
    return new Layout(
      merged(this.nodes, "type", edit.nodes, edit.removeNodes),
      merged(this.edges, "fromNode", edit.edges, edit.removeEdges),
    );
  }
}

/** Sixteen hex digits, as Obsidian's ids are. */
export function newId(): string {
  return bytesToHex(randomBytes(8));
}
