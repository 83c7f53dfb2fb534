import assert from "node:assert/strict";
import * as fc from "fast-check";
import { clip } from "./clip.ts";

Deno.test("clip leaves text that fits", () => {
  assert.deepEqual(clip("abc", 3), { head: "abc", tail: "", omitted: 0 });
});

Deno.test("clip keeps whole lines from both ends", () => {
  const { head, tail } = clip(Array.from({ length: 200_000 }, (_, line) => `${line}\n`).join(""), 200);
  assert.match(head, /^0\n1\n[\d\n]+\n$/);
  assert.match(tail, /^(?:1999\d\d\n)+$/);
  assert.ok(tail.endsWith("199999\n"));
});

Deno.test("clip cuts inside a line when no line end is near", () => {
  assert.deepEqual(clip(`a\n${"x".repeat(100)}\nb`, 20), { head: "a\nxxxxxxxx", tail: "xxxxxxxx\nb", omitted: 84 });
});

Deno.test("clip keeps to the limit, accounts for all text and splits no character", async () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "中", "😀", "\n"), size: "medium" });
  await fc.assert(
    fc.property(texts, fc.nat(60), (text, limit) => {
      const { head, tail, omitted } = clip(text, limit);
      assert.ok(head.length + tail.length <= limit);
      assert.equal(head + text.slice(head.length, head.length + omitted) + tail, text);
      assert.ok(head.isWellFormed() && tail.isWellFormed());
    }),
    { seed: 1, numRuns: 2000 },
  );
});
