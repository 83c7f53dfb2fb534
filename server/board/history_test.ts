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
  // Wherever the compared stretch begins and ends, it is not inside a character.
  for (const pad of ["", "a", "aa", "aaa"]) {
    const [old, now] = ["😀", "😁"].map((middle) => encode(["😀".repeat(900), middle, "字".repeat(900)].join(pad)));
    assert.deepEqual(contentBefore(recordOf({ key: "n.md", before: old, after: now }), now), old);
  }
});

Deno.test("recordOf places each of a series of changes as it would a first one", () => {
  let lines = Array.from({ length: 2_000 }, () => "\uFEFF字😀 and more");
  let before = encode(lines.join("\n"));
  for (const at of [1_500, 1_900, 1_200, 300, 0, 1_999]) {
    lines = lines.with(at, "one\ntwo");
    const after = encode(lines.join("\n"));
    const afresh = recordOf({ key: "n.md", before: before.slice(), after: after.slice() });
    assert.deepEqual(recordOf({ key: "n.md", before, after }), afresh);
    before = after;
  }
});
