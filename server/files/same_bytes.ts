import { Buffer } from "node:buffer";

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
