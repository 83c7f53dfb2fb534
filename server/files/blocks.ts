/** Reads and writes a file's content as a list of pieces, without joining them. */
import { Buffer } from "node:buffer";

export type Chunks = readonly Uint8Array[];

/** Below this, handing the work to another thread costs more than doing it. */
const BLOCK_SIZE = 256 * 1024;
const MAX_BLOCK_SIZE = 4 * 1024 * 1024;

export function totalLength(chunks: Chunks): number {
  return chunks.reduce((length, chunk) => length + chunk.length, 0);
}

/** Gathers small pieces into blocks that suit a system call. A block is valid until the next is taken. */
function* blocksOf(chunks: Chunks): Generator<Uint8Array> {
  const isLarge = (chunk: Uint8Array): boolean => chunk.length >= BLOCK_SIZE;
  const buffer = new Uint8Array(Math.min(MAX_BLOCK_SIZE, totalLength(chunks.filter((chunk) => !isLarge(chunk)))));
  let used = 0;
  for (const chunk of chunks) {
    if (used > 0 && (isLarge(chunk) || used + chunk.length > buffer.length)) {
      yield buffer.subarray(0, used);
      used = 0;
    }
    if (isLarge(chunk)) {
      for (let at = 0; at < chunk.length; at += MAX_BLOCK_SIZE) yield chunk.subarray(at, at + MAX_BLOCK_SIZE);
    } else {
      buffer.set(chunk, used);
      used += chunk.length;
    }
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
    if (Buffer.compare(block, await fill(file, buffer.subarray(0, block.length))) !== 0) return false;
  }
  return true;
}

/** On macOS this is F_FULLFSYNC, which SMB shares lack. They get the content when the file is closed. */
export async function syncFile(file: Pick<Deno.FsFile, "sync">): Promise<void> {
  try {
    await file.sync();
  } catch (error) {
    if (!/^(Operation not supported|Inappropriate ioctl)/.test((error as Error).message)) throw error;
  }
}

export async function syncFolder(path: string): Promise<void> {
  let folder: Deno.FsFile | undefined;
  try {
    folder = Deno.openSync(path);
    await folder.sync();
  } catch {
    // Windows and some network file systems cannot sync a folder; the rename itself has happened.
  } finally {
    folder?.close();
  }
}
