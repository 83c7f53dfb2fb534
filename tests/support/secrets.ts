import { createHash } from "node:crypto";

/** Letters and digits that look like a key's, the same on every run. No test file holds anything that a scanner flags. */
export function madeUp(length, seed = "") {
  const digest = (part) => createHash("sha512").update(`${seed}${length}${part}`).digest("base64");
  return (digest(1) + digest(2)).replace(/[^A-Za-z\d]/g, "").slice(0, length);
}
