/** A shorter piece takes in what is added after it. */
export const PIECE_LENGTH = 16_384;

const encoder = new TextEncoder();

interface Piece {
  readonly text: string;
  /** Its size in UTF-8, once that has been asked for. */
  bytes?: number;
}

export function utf8Length(text: string): number {
  return /[\x80-\uffff]/.test(text) ? encoder.encode(text).length : text.length;
}

function bytesOf(piece: Piece): number {
  return piece.bytes ??= utf8Length(piece.text);
}

/** Text in pieces. Joining and slicing share the pieces, where a string would be copied whole. */
export class LongText {
  length = 0;
  readonly #pieces: Piece[] = [];

  constructor(...parts: (LongText | string)[]) {
    for (const part of parts) this.add(part);
  }

  get pieces(): string[] {
    return this.#pieces.map(({ text }) => text);
  }

  /** Its size in UTF-8. */
  get bytes(): number {
    return this.#pieces.reduce((sum, piece) => sum + bytesOf(piece), 0);
  }

  add(part: LongText | string): void {
    for (const piece of typeof part === "string" ? [{ text: part }] : part.#pieces) this.#addPiece(piece);
  }

  slice(from: number, to: number = this.length): LongText {
    const slice = new LongText();
    let end = 0;
    for (const piece of this.#pieces) {
      const start = end;
      end += piece.text.length;
      if (start >= from && end <= to) slice.#addPiece(piece);
      else if (start < to && end > from) slice.add(piece.text.slice(Math.max(0, from - start), to - start));
    }
    return slice;
  }

  /** The length of the whole characters that fit in so many bytes of UTF-8. */
  lengthOf(bytes: number): number {
    let length = 0;
    for (const piece of this.#pieces) {
      const { text } = piece;
      if (bytesOf(piece) > bytes) {
        return length + (piece.bytes === text.length ? bytes : encoder.encodeInto(text, new Uint8Array(bytes)).read);
      }
      bytes -= bytesOf(piece);
      length += text.length;
    }
    return length;
  }

  /** Adding strings copies nothing until the sum is read, where joining them would. */
  toString(): string {
    return this.#pieces.reduce((sum, { text }) => sum + text, "");
  }

  #addPiece(piece: Piece): void {
    if (piece.text === "") return;
    const last = this.#pieces.at(-1)?.text;
    if (last === undefined || last.length >= PIECE_LENGTH) this.#pieces.push(piece);
    else this.#pieces[this.#pieces.length - 1] = { text: last + piece.text };
    this.length += piece.text.length;
  }
}
