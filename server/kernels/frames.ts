import { parseExactJson } from "../common/notebook/exact_json.ts";
import { isRecord } from "../common/is_record.ts";
import { concat } from "../common/bytes.ts";
import type { KernelMessage } from "./kernel.ts";

/** A message on a pipe: one line of JSON, which lists the sizes of the binary buffers that follow it. */
export interface Frame extends KernelMessage {
  /** Pairs a request with its reply. */
  readonly id?: number;
}

type Header = Omit<Frame, "buffers"> & { buffers?: number[] };

const NEWLINE = 0x0a;
const FRAME_START = '{"type":"';
/** The messages whose numbers end up in the notebook. */
const STORED_VERBATIM = /^\{"type":"(?:display_data|update_display_data|execute_result)"/;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function encodeFrame({ type, buffers, ...rest }: Frame): Uint8Array {
  const line = encoder.encode(JSON.stringify({ type, ...rest, buffers: buffers?.map(({ length }) => length) }) + "\n");
  return buffers ? concat([line, ...buffers]) : line;
}

/** Finds the frames in a stream of bytes, however it is cut into chunks. */
export class FrameDecoder {
  readonly #onFrame: (frame: Frame) => void;
  readonly #onStray: (line: string) => void;
  #parts: Uint8Array[] = [];
  /** The frame whose buffers are being read. */
  #header?: Header;
  #missingBytes = 0;

  /** `onStray` gets lines that are not frames, such as the greeting of a wrapper script. */
  constructor(onFrame: (frame: Frame) => void, onStray: (line: string) => void) {
    this.#onFrame = onFrame;
    this.#onStray = onStray;
  }

  push(chunk: Uint8Array): void {
    while (chunk.length > 0) {
      const end = this.#header ? this.#missingBytes : chunk.indexOf(NEWLINE) + 1 || Infinity;
      this.#parts.push(chunk.subarray(0, end));
      if (end > chunk.length) {
        if (this.#header) this.#missingBytes -= chunk.length;
        return;
      }
      chunk = chunk.subarray(end);
      const bytes = this.#parts.length === 1 ? this.#parts[0] : concat(this.#parts);
      this.#parts = [];
      if (this.#header) this.#finish(this.#header, bytes);
      else this.#readLine(decoder.decode(bytes));
    }
  }

  #readLine(line: string): void {
    const header = parseHeader(line);
    if (!header) return this.#onStray(line);
    this.#missingBytes = header.buffers?.reduce((sum, size) => sum + size, 0) ?? 0;
    if (this.#missingBytes > 0) this.#header = header;
    else this.#finish(header, new Uint8Array());
  }

  #finish({ buffers: sizes, ...frame }: Header, bytes: Uint8Array): void {
    this.#header = undefined;
    let offset = 0;
    this.#onFrame(sizes ? { ...frame, buffers: sizes.map((size) => bytes.slice(offset, offset += size)) } : frame);
  }
}

function parseHeader(line: string): Header | undefined {
  if (!line.startsWith(FRAME_START)) return undefined;
  try {
    const header = (STORED_VERBATIM.test(line) ? parseExactJson(line) : JSON.parse(line)) as Header;
    const hasSizes = header.buffers?.every((size) => Number.isInteger(size) && size >= 0) ?? true;
    return hasSizes && isRecord(header.content) ? header : undefined;
  } catch {
    return undefined;
  }
}
