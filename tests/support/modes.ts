/** Windows has no modes. A file there has the ACL of its folder, so that only its presence is checked. */
import assert from "node:assert/strict";
import { WINDOWS } from "../../scripts/project.ts";

export function assertMode(path, expected, mask = 0o777) {
  const { mode } = Deno.statSync(path);
  if (!WINDOWS) assert.equal(mode & mask, expected, path);
}

export const assertPrivate = (path) => assertMode(path, 0, 0o077);
