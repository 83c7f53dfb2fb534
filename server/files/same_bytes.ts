/** Compares files of a few megabytes in less time than it takes to get the memory for a copy of one. */
import { Buffer } from "node:buffer";

const scratch = new Uint8Array(128 * 1024);

/** Whether a file of this size, read from its position, holds exactly these bytes. */
export function fileHolds(file: Deno.FsFile, size: number, bytes: Uint8Array): boolean {
  if (size !== bytes.length) return false;
  let at = 0;
  for (let read; (read = file.readSync(scratch)) !== null; at += read) {
    if (Buffer.compare(scratch.subarray(0, read), bytes.subarray(at, at + read)) !== 0) return false;
  }
  return at === size;
}

/** The greatest length up to `most` for which all stretches are the same, found by halving. */
function sameLength(most: number, stretches: (from: number, to: number) => Uint8Array[]): number {
  let least = 0;
  while (least < most) {
    const middle = Math.ceil((least + most) / 2);
    const [a, b] = stretches(least, middle);
    if (Buffer.compare(a, b) === 0) least = middle;
    else most = middle - 1;
  }
  return least;
}

/** The lengths of what two files share at the start and, apart from that, at the end. */
export function commonBytes(a: Uint8Array, b: Uint8Array): { prefix: number; suffix: number } {
  const shorter = Math.min(a.length, b.length);
  const prefix = sameLength(shorter, (from, to) => [a, b].map((bytes) => bytes.subarray(from, to)));
  const suffix = sameLength(
    shorter - prefix,
    (from, to) => [a, b].map((bytes) => bytes.subarray(bytes.length - to, bytes.length - from)),
  );
  return { prefix, suffix };
}
