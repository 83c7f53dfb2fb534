import assert from "node:assert/strict";
import { formatSize } from "./quantities.ts";

Deno.test("formatSize gives a decimal only below ten", () => {
  const sizes = [0, 999, 1000, 1234, 9990, 98_400, 999_900, 1_300_000].map(formatSize);
  assert.deepEqual(sizes, ["0 B", "999 B", "1 KB", "1.2 KB", "10 KB", "98 KB", "1 MB", "1.3 MB"]);
});
