// A static import would be moved to the top of the bundle, where every start would pay for it.
const { createHash } = await import("node:crypto");

const known = new WeakMap<Uint8Array, string>();

/** The SHA-256 of a file's content, in hex. */
export function versionOf(bytes: Uint8Array): string {
  if (!known.has(bytes)) known.set(bytes, createHash("sha256").update(bytes).digest("hex"));
  return known.get(bytes)!;
}
