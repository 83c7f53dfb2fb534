import { sha256 } from "@noble/hashes/sha2.js";

/** Loading node:crypto takes about as long as hashing this many bytes without it, which a small board never does. */
const WORTH_LOADING = 200_000;

const known = new WeakMap<Uint8Array, string>();
let hashed = 0;

function hash(bytes: Uint8Array): string {
  hashed += bytes.length;
  // Older versions of Deno cannot load a module at once.
  const native = hashed > WORTH_LOADING && globalThis.process?.getBuiltinModule?.("node:crypto");
  return native ? native.createHash("sha256").update(bytes).digest("hex") : sha256(bytes).toHex();
}

/** The SHA-256 of a file's content, in hex. */
export function versionOf(bytes: Uint8Array): string {
  if (!known.has(bytes)) known.set(bytes, hash(bytes));
  return known.get(bytes)!;
}
