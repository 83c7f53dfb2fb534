/** The lengths of what two files share at the start and, apart from that, at the end. */
export function commonBytes(a: Uint8Array, b: Uint8Array): { prefix: number; suffix: number } {
  const [left, right] = [new DataView(a.buffer, a.byteOffset), new DataView(b.buffer, b.byteOffset)];
  const [endA, endB] = [a.length, b.length];
  const shorter = Math.min(endA, endB);
  let prefix = 0;
  while (prefix + 4 <= shorter && left.getInt32(prefix, true) === right.getInt32(prefix, true)) prefix += 4;
  while (prefix < shorter && a[prefix] === b[prefix]) prefix++;
  const most = shorter - prefix;
  let suffix = 0;
  while (suffix + 4 <= most && left.getInt32(endA - suffix - 4, true) === right.getInt32(endB - suffix - 4, true)) {
    suffix += 4;
  }
  while (suffix < most && a[endA - suffix - 1] === b[endB - suffix - 1]) suffix++;
  return { prefix, suffix };
}
