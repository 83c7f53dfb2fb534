import assert from "node:assert/strict";
import { decode, encode } from "../common/bytes.ts";
import { contentBefore, recordOf } from "./history.ts";

Deno.test("recordOf keeps changes that lie far apart in a file small, and enough to undo them", () => {
  const lines = Array.from({ length: 5_000 }, (_, at) => `{"id": "n${at}", "text": "字😀"},`);
  const edited = lines.with(3, "first").toSpliced(2_000, 2).toSpliced(4_900, 0, "new 😀");
  const [before, after] = [lines, edited].map((some) => encode(some.join("\n")));
  const record = JSON.parse(JSON.stringify(recordOf({ key: ".noteboard/canvases/Main.canvas", before, after })));
  assert.deepEqual(record.patches.map(({ line }) => line), [2, 1_999, 4_899]);
  assert.ok(JSON.stringify(record).length < 3_000);
  assert.equal(decode(contentBefore(record, after)), decode(before));
  // A patch never begins or ends inside a character.
  for (const pad of ["", "a", "aa", "aaa"]) {
    const [old, now] = ["😀", "😁"].map((middle) => encode(["😀".repeat(900), middle, "字".repeat(900)].join(pad)));
    assert.deepEqual(contentBefore(recordOf({ key: "n.md", before: old, after: now }), now), old);
  }
});
