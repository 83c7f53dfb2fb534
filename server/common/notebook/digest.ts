// Loading node:crypto costs a start more than all the hashing of a session.
import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();

/** The first `length` hex digits of the SHA-1 of the text. */
export function digest(text: string, length = 10): string {
  return bytesToHex(sha1(encoder.encode(text))).slice(0, length);
}
