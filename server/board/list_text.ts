/** Where the elements of a JSON array lie in its bytes, and the manner that it is written in. */
import { OPEN_ARRAY, scan, spaceBefore, type Span } from "../common/notebook/json_spans.ts";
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

export class ListText {
  readonly #bytes: Uint8Array;
  readonly #items: readonly Span[];
  readonly #manner: Manner;

  /** `layout` describes the array's place in its file. */
  constructor(bytes: Uint8Array, layout: Layout) {
    this.#bytes = bytes;
    this.#items = bytes[0] === OPEN_ARRAY ? scan(bytes).items : [];
    const [first] = this.#items;
    const lead = first ? spaceBefore(bytes, first.start) : deeper(layout).margin;
    this.#manner = {
      lead,
      trail: first ? spaceBefore(bytes, bytes.length - 1) : layout.margin,
      inner: { margin: marginOf(lead), step: layout.step },
      isIndented: first ? bytes.subarray(first.start, first.end).includes(0x0a) : layout.margin !== "",
    };
  }

  serialise(value: unknown): Uint8Array {
    const { inner, isIndented } = this.#manner;
    return encode(JSON.stringify(value, null, isIndented ? inner.step : "").replaceAll("\n", inner.margin));
  }

  changed(index: number, values: Record<string, MemberValue>): Uint8Array {
    return setMembers(this.#elements(index, 1), values, this.#manner.inner);
  }

  /** The parts of the array of these pieces. Old neighbours make one part, with whatever lay between them. */
  join(pieces: readonly Piece[]): Uint8Array[] {
    const { lead, trail } = this.#manner;
    const parts: Uint8Array[] = [];
    for (let at = 0, count = 1; at < pieces.length; at += count, count = 1) {
      const piece = pieces[at];
      if (typeof piece === "number") { while (pieces[at + count] === piece + count) count++; }
      parts.push(
        encode((at === 0 ? "[" : ",") + lead),
        typeof piece === "number" ? this.#elements(piece, count) : piece,
      );
    }
    return [...parts, encode(pieces.length > 0 ? `${trail}]` : "[]")];
  }

  #elements(first: number, count: number): Uint8Array {
    return this.#bytes.subarray(this.#items[first].start, this.#items[first + count - 1].end);
  }
}
