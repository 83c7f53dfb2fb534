// Loading node:crypto costs a start more than all the hashing of a session.
import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { dropOldest } from "../drop_oldest.ts";

const REMEMBERED_PATHS = 100;

const encoder = new TextEncoder();
const pathDigests = new Map<string, string>();

/** The first `length` hex digits of the SHA-1 of the text. */
export function digest(text: string, length = 10): string {
  return bytesToHex(sha1(encoder.encode(text))).slice(0, length);
}

/** For text of which {@link digest} would take milliseconds, while its own code is not yet compiled. */
export async function digestOfLong(text: string): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-1", encoder.encode(text)), 0, 8).toHex();
}

/** As {@link digest}, for the few paths that every save asks about. */
export function digestOfPath(path: string, length = 10): string {
  dropOldest(pathDigests, REMEMBERED_PATHS);
  if (!pathDigests.has(path)) pathDigests.set(path, digest(path, Infinity));
  return pathDigests.get(path)!.slice(0, length);
}
