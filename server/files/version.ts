const known = new WeakMap<Uint8Array, string>();

/** The SHA-256 of a file's content, in hex. */
export function versionOf(bytes: Uint8Array): string {
  // A static import would have every start load the module.
  const { createHash } = process.getBuiltinModule("node:crypto");
  if (!known.has(bytes)) known.set(bytes, createHash("sha256").update(bytes).digest("hex"));
  return known.get(bytes)!;
}
