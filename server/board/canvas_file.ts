/** A JSON Canvas file. A change writes again only the nodes and edges that it touches, in the file's own manner. */
import { Failure } from "../common/failure.ts";
import { versionOf } from "../files/version.ts";
import { isRecord } from "../common/is_record.ts";
import { OPEN_OBJECT, scan, spaceBefore } from "../common/notebook/json_spans.ts";
import { concat, encode } from "../common/bytes.ts";
import { marginOf, setMembers } from "../common/notebook/json_splice.ts";
import { MAX_NESTING, nestsTooDeep } from "../common/notebook/nesting.ts";
import { CARD } from "../common/board/choices.ts";
import { type ItemChange, ItemList, type Json } from "./item_list.ts";
import { BOM, refuseConflictMarkers, textOf } from "./text.ts";
import type { CanvasEdge, CanvasNode } from "../common/board/types.ts";

export interface CanvasChanges {
  readonly nodes: readonly ItemChange[];
  readonly edges: readonly ItemChange[];
}

export const HEADING_PREFIX = "tag:";
const NOTE_LINK = /^\[\[\.noteboard\/notes\/[^\n]+\]\]$/;
const CLOSE_OBJECT = 0x7d;
const NO_ITEMS = '{\n  "nodes": [],\n  "edges": []\n}\n';

const numberOr = (value: unknown, fallback: number): number =>
  ["number", "string"].includes(typeof value) && Number.isFinite(Number(value)) ? Number(value) : fallback;

/** Gives the keys that have to be text as text, and leaves out those that cannot be. */
function withText(json: Json, keys: readonly string[]): Record<string, unknown> {
  const result = { ...json };
  for (const key of keys) {
    if (typeof result[key] === "number") result[key] = String(result[key]);
    else if (key in result && typeof result[key] !== "string") delete result[key];
  }
  return result;
}

function readNode(json: Json & { id: string }): CanvasNode {
  const node = withText(json, ["type", "text", "file", "url", "label", "color"]);
  node.type ??= "text";
  node.x = numberOr(json.x, 0);
  node.y = numberOr(json.y, 0);
  node.width = numberOr(json.width, CARD.width);
  node.height = numberOr(json.height, CARD.height);
  const own = isRecord(json.noteboard) ? json.noteboard : {};
  if (own.kind !== undefined || node.type !== "text") return node as CanvasNode;
  // Older files say what a node is by its id and text alone.
  const text = String(node.text ?? "");
  if (json.id.startsWith(HEADING_PREFIX)) {
    node.noteboard = { ...own, kind: "heading", sourceTag: json.id.slice(HEADING_PREFIX.length) };
    node.text = text.replace(/^#\s*/, "");
  } else if (NOTE_LINK.test(text)) node.noteboard = { ...own, kind: "note" };
  return node as CanvasNode;
}

function readEdge(json: Json): CanvasEdge {
  return { fromNode: "", toNode: "", ...withText(json, ["fromNode", "toNode", "label", "color"]) } as CanvasEdge;
}

export const isNoteNode = (node?: CanvasNode): node is CanvasNode => node?.noteboard?.kind === "note";

/** Immutable. */
export class Canvas {
  static readonly EMPTY: Canvas = Canvas.parse(encode(NO_ITEMS));

  readonly bytes: Uint8Array;
  readonly nodes: ItemList<CanvasNode>;
  readonly edges: ItemList<CanvasEdge>;

  static parse(bytes: Uint8Array): Canvas {
    const text = textOf(bytes).replace(new RegExp(`^${BOM}`), "");
    let json: unknown;
    try {
      json = JSON.parse(text.trimEnd() || "{}");
    } catch (error) {
      refuseConflictMarkers(text);
      const reason = (error as Error).message.replace(/ is not valid JSON$/, "").replace(/\s+/g, " ");
      throw new Failure("invalid_file", `It is not valid JSON: ${reason}. Mend the file.`);
    }
    if (nestsTooDeep(json)) {
      throw new Failure("too_large", `Its JSON nests deeper than the limit of ${MAX_NESTING}. Flatten that value.`);
    }
    const [nodes, edges] = ["nodes", "edges"].map((key) => isRecord(json) && (json[key] ?? []));
    if (!Array.isArray(nodes) || !Array.isArray(edges)) {
      throw new Failure("invalid_file", 'It is not an object with the lists "nodes" and "edges". Mend the file.');
    }
    return new Canvas(bytes, ItemList.of(nodes, readNode), ItemList.of(edges, readEdge));
  }

  private constructor(bytes: Uint8Array, nodes: ItemList<CanvasNode>, edges: ItemList<CanvasEdge>) {
    this.bytes = bytes;
    this.nodes = nodes;
    this.edges = edges;
  }

  get version(): string {
    return versionOf(this.bytes);
  }

  apply({ nodes, edges }: CanvasChanges): Canvas {
    return this.#changed("nodes", nodes).#changed("edges", edges);
  }

  #changed(key: "nodes" | "edges", changes: readonly ItemChange[]): Canvas {
    if (changes.length === 0) return this;
    const { bytes } = this;
    const start = bytes.indexOf(OPEN_OBJECT);
    if (start < 0) return Canvas.EMPTY.#changed(key, changes);
    const members = scan(bytes, start).items;
    const margin = marginOf(spaceBefore(bytes, members[0]?.keyStart ?? start));
    const step = margin.replace(/[\r\n]/g, "");
    const spliced = (from: number, to: number, parts: Uint8Array[]): Uint8Array =>
      concat([bytes.subarray(0, from), ...parts, bytes.subarray(to)]);
    const span = members.findLast((member) => member.key === key);
    if (!span) {
      const end = bytes.lastIndexOf(CLOSE_OBJECT) + 1;
      const object = setMembers(bytes.subarray(start, end), { [key]: [] }, { margin: margin.replace(step, ""), step });
      return new Canvas(spliced(start, end, [object]), this.nodes, this.edges).#changed(key, changes);
    }
    const { list, parts } = this[key].apply(changes, bytes.subarray(span.start, span.end), { margin, step });
    const lists = { nodes: this.nodes, edges: this.edges, [key]: list };
    return new Canvas(spliced(span.start, span.end, parts), lists.nodes, lists.edges);
  }
}
