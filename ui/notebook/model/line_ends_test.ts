import assert from "node:assert/strict";
import * as fc from "fast-check";
import { plainText, withLineEndsOf } from "./line_ends.ts";

const texts = fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r", "\r\n") });

Deno.test("withLineEndsOf leaves an unedited source as it is", async () => {
  await fc.assert(fc.property(texts, (source) => assert.equal(withLineEndsOf(source, plainText(source)), source)));
});

Deno.test("withLineEndsOf gives a source that reads as what was typed", async () => {
  await fc.assert(fc.property(texts, texts.map(plainText), (source, typed) => {
    assert.equal(plainText(withLineEndsOf(source, typed)), typed);
  }));
});
