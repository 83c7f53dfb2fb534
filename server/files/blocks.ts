/** Reads and writes a file's content as a list of pieces, without joining them. */
import { sameBytes } from "../notebook/json_spans.ts";

export type Chunks = readonly Uint8Array[];

/** Below this, handing the work to another thread costs more than doing it. */
const BLOCK_SIZE = 256 * 1024;
const MAX_BLOCK_SIZE = 4 * 1024 * 1024;

export function totalLength(chunks: Chunks): number {
  return chunks.reduce((length, chunk) => length + chunk.length, 0);
}

/** Regroups pieces into blocks of a size that suits a system call. A block is valid until the next is taken. */
function* blocksOf(chunks: Chunks): Generator<Uint8Array> {
  const buffer = new Uint8Array(Math.min(MAX_BLOCK_SIZE, totalLength(chunks)));
  let used = 0;
  for (let chunk of chunks) {
    while (used + chunk.length > buffer.length) {
      const room = buffer.length - used;
      if (used > 0) buffer.set(chunk.subarray(0, room), used);
      yield used > 0 ? buffer : chunk.subarray(0, room);
      chunk = chunk.subarray(room);
      used = 0;
    }
    buffer.set(chunk, used);
    used += chunk.length;
  }
  if (used > 0) yield buffer.subarray(0, used);
}

export async function writeChunks(file: Deno.FsFile, chunks: Chunks): Promise<void> {
  for (let block of blocksOf(chunks)) {
    while (block.length > 0) {
      block = block.subarray(block.length < BLOCK_SIZE ? file.writeSync(block) : await file.write(block));
    }
  }
}

/** Reads from the file's position until the buffer is full or the file ends, and gives the part that was filled. */
export async function fill(file: Deno.FsFile, buffer: Uint8Array): Promise<Uint8Array> {
  let filled = 0;
  while (filled < buffer.length) {
    const rest = buffer.subarray(filled, filled + MAX_BLOCK_SIZE);
    const read = rest.length < BLOCK_SIZE ? file.readSync(rest) : await file.read(rest);
    if (read === null) break;
    filled += read;
  }
  return buffer.subarray(0, filled);
}

/** Whether a file of this size, read from its position, holds exactly these pieces. */
export async function holds(file: Deno.FsFile, size: number, chunks: Chunks): Promise<boolean> {
  if (size !== totalLength(chunks)) return false;
  const buffer = new Uint8Array(Math.min(MAX_BLOCK_SIZE, size));
  for (const block of blocksOf(chunks)) {
    if (!sameBytes(block, await fill(file, buffer.subarray(0, block.length)))) return false;
  }
  return true;
}
