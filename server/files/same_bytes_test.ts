import assert from "node:assert/strict";
import * as fc from "fast-check";
import { commonEnds } from "../common/notebook/text_patch.ts";
import { commonBytes } from "./same_bytes.ts";

Deno.test("commonBytes agrees with commonEnds", async () => {
  const bytes = fc.uint8Array({ max: 1 });
  const agrees = (a, b) => assert.deepEqual(commonBytes(a, b), commonEnds(a.join(""), b.join("")));
  await fc.assert(fc.property(bytes, bytes, agrees), { seed: 1, numRuns: 500 });
});
