/** Where the elements of a JSON array lie in its bytes, and the manner that it is written in. */
import { OPEN_ARRAY, scan, spaceBefore } from "../common/notebook/json_spans.ts";
import { encode } from "../common/bytes.ts";
import { deeper, type Layout, marginOf, type MemberValue, setMembers } from "../common/notebook/json_splice.ts";

/** An element of a new array: its bytes, or its index in the old one. */
export type Piece = Uint8Array | number;

interface Manner {
  /** The space before an element, and that before the closing bracket. */
  readonly lead: string;
  readonly trail: string;
  readonly inner: Layout;
  readonly isIndented: boolean;
}

/** It holds no bytes, so that it keeps no earlier file in memory. */
export class ListText {
  /** Each element's start and end, in turn. */
  readonly #bounds: Int32Array;
  readonly #manner: Manner;

  /** `layout` describes the array's place in its file. */
  static of(bytes: Uint8Array, layout: Layout): ListText {
    const items = bytes[0] === OPEN_ARRAY ? scan(bytes).items : [];
    const [first] = items;
    const lead = first ? spaceBefore(bytes, first.start) : deeper(layout).margin;
    return new ListText(Int32Array.from(items.flatMap(({ start, end }) => [start, end])), {
      lead,
      trail: first ? spaceBefore(bytes, bytes.length - 1) : layout.margin,
      inner: { margin: marginOf(lead), step: layout.step },
      isIndented: first ? bytes.subarray(first.start, first.end).includes(0x0a) : layout.margin !== "",
    });
  }

  private constructor(bounds: Int32Array, manner: Manner) {
    this.#bounds = bounds;
    this.#manner = manner;
  }

  serialise(value: unknown): Uint8Array {
    const { inner, isIndented } = this.#manner;
    return encode(JSON.stringify(value, null, isIndented ? inner.step : "").replaceAll("\n", inner.margin));
  }

  changed(bytes: Uint8Array, index: number, values: Record<string, MemberValue>): Uint8Array {
    return setMembers(bytes.subarray(this.#bounds[2 * index], this.#bounds[2 * index + 1]), values, this.#manner.inner);
  }

  /** The array of these pieces. Old neighbours make one part, with whatever lay between them. */
  join(bytes: Uint8Array, pieces: readonly Piece[]): { text: ListText; parts: Uint8Array[] } {
    const [old, { lead, trail }] = [this.#bounds, this.#manner];
    const [opening, separator] = [encode(`[${lead}`), encode(`,${lead}`)];
    const bounds = new Int32Array(2 * pieces.length);
    const parts: Uint8Array[] = [];
    for (let at = 0, length = 0, count = 1; at < pieces.length; at += count, count = 1) {
      const piece = pieces[at];
      const start = length + separator.length;
      if (typeof piece === "number") { while (pieces[at + count] === piece + count) count++; }
      const own = typeof piece === "number" ? old.subarray(2 * piece, 2 * (piece + count)) : [0, piece.length];
      for (let bound = 0; bound < own.length; bound++) bounds[2 * at + bound] = own[bound] - own[0] + start;
      const part = typeof piece === "number" ? bytes.subarray(own[0], own.at(-1)) : piece;
      parts.push(at === 0 ? opening : separator, part);
      length = start + part.length;
    }
    parts.push(encode(pieces.length > 0 ? `${trail}]` : "[]"));
    return { text: new ListText(bounds, this.#manner), parts };
  }
}
