import assert from "node:assert/strict";
import * as fc from "fast-check";
import { commonEnds } from "../common/notebook/text_patch.ts";
import { commonBytes, fileHolds } from "./same_bytes.ts";

Deno.test("commonBytes agrees with commonEnds", () => {
  const bytes = fc.uint8Array({ max: 1 });
  const agrees = (a, b) => assert.deepEqual(commonBytes(a, b), commonEnds(a.join(""), b.join("")));
  fc.assert(fc.property(bytes, bytes, agrees), { seed: 1, numRuns: 500 });
});

Deno.test("fileHolds sees one changed byte in any block, and a file that has changed its size", () => {
  const [path, bytes] = [Deno.makeTempFileSync(), new Uint8Array(300_000)];
  Deno.writeFileSync(path, bytes);
  const holds = (expected) => {
    using file = Deno.openSync(path);
    return fileHolds(file, expected.length, expected);
  };
  const others = [bytes.with(0, 1), bytes.with(-1, 1), bytes.subarray(1), new Uint8Array(300_001)];
  assert.deepEqual([bytes, ...others].map(holds), [true, false, false, false, false]);
  Deno.removeSync(path);
});
