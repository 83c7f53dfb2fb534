/** Newline-delimited text over plain reads and writes. Web streams would cost a start more than all of this does. */

interface Reader {
  read(buffer: Uint8Array): Promise<number | null>;
}

interface Writer {
  write(bytes: Uint8Array): Promise<number>;
}

export const KEPT_ENDS = 300;
const MAX_OFFERED = 1_000;

/** A line passed the limit. It has been read to its end, and only its two ends were kept. */
export class LineTooLong extends Error {
  readonly head: string;
  readonly tail: string;

  constructor(head: string, tail: string) {
    super("The line is too long");
    this.head = head;
    this.tail = tail;
  }
}

export class LineReader {
  /** In bytes. */
  limit: number;
  readonly #reader: Reader;
  readonly #buffer = new Uint8Array(64 * 1024);
  readonly #decoder = new TextDecoder();
  #unread = this.#buffer.subarray(0, 0);

  constructor(reader: Reader, limit: number) {
    this.#reader = reader;
    this.limit = limit;
  }

  /** The next whole line, or undefined at the end or when the other side has gone. Throws {@link LineTooLong}. */
  async next(): Promise<string | undefined> {
    let [line, size] = ["", 0];
    let head: string | undefined;
    while (true) {
      const end = this.#unread.indexOf(0x0a);
      const piece = end < 0 ? this.#unread : this.#unread.subarray(0, end);
      if (piece.length > 0 || size > 0) {
        line += end >= 0 && size === 0 ? wholeDecoder.decode(piece) : this.#decoder.decode(piece, { stream: end < 0 });
      }
      if ((size += piece.length) > this.limit) {
        head ??= line.slice(0, KEPT_ENDS);
        line = line.slice(-KEPT_ENDS);
      }
      if (end >= 0) {
        this.#unread = this.#unread.subarray(end + 1);
        if (head !== undefined) throw new LineTooLong(head, line);
        return line;
      }
      const read = await this.#reader.read(this.#buffer).catch(() => null);
      if (read === null) return undefined;
      this.#unread = this.#buffer.subarray(0, read);
    }
  }
}

/** A decoder that has never streamed takes a faster path. */
const wholeDecoder = new TextDecoder();
const encoder = new TextEncoder();

export class LineWriter {
  readonly #writer: Writer;
  #offered = 0;
  #written: Promise<void> = Promise.resolve();

  constructor(writer: Writer) {
    this.#writer = writer;
  }

  /** Resolves once this line and all before it are written. A side that has gone is noticed by reading, not here. */
  write(line: string): Promise<void> {
    return this.#written = this.#written.then(async () => {
      let bytes = encoder.encode(`${line}\n`);
      while (bytes.length > 0) bytes = bytes.subarray(await this.#writer.write(bytes));
    }).catch(() => {});
  }

  /** Writes a line that can be spared, such as one of a log, unless the reader has fallen far behind. */
  offer(line: string): void {
    if (this.#offered >= MAX_OFFERED) return;
    this.#offered++;
    this.write(line).then(() => this.#offered--);
  }

  flushed(): Promise<void> {
    return this.#written;
  }
}
