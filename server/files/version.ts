const known = new WeakMap<Uint8Array, string>();
let createHash: typeof import("node:crypto").createHash;

/** Has to finish before {@link versionOf} is called. A static import would slow every start of the bundle. */
export async function loadHash(): Promise<void> {
  ({ createHash } = await import("node:crypto"));
}

/** The SHA-256 of a file's content, in hex. */
export function versionOf(bytes: Uint8Array): string {
  if (!known.has(bytes)) known.set(bytes, createHash("sha256").update(bytes).digest("hex"));
  return known.get(bytes)!;
}
