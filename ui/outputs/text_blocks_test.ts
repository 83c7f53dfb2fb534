import assert from "node:assert/strict";
import * as fc from "fast-check";
import { splitBlocks } from "./text_blocks.ts";

const piece = fc.tuple(fc.constantFrom("a", "\n", "line\n", "😀", "\x1b[31mx", "\x1b[0m"), fc.nat(4000))
  .map(([text, times]) => text.repeat(times));
const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));

Deno.test("splitBlocks covers a changed text, and cuts no character or colour code", async () => {
  await fc.assert(fc.property(text, text, text, (shared, before, after) => {
    const whole = shared + after;
    const blocks = splitBlocks(whole, shared + before, splitBlocks(shared + before, "", []));
    const parts = blocks.map(({ start, end }) => whole.slice(start, end));
    assert.equal(parts.join(""), whole);
    for (const part of parts) {
      assert.ok(part.length > 0 && part.length <= 10_000 && part.isWellFormed());
      assert.equal(part.split("\x1b").length, part.split("m").length);
    }
  }));
});

Deno.test("splitBlocks carries a colour into later blocks until it is reset", () => {
  const lines = "x\n".repeat(100);
  const blocks = splitBlocks(`\x1b[31m${lines}${lines}\x1b[0m${lines}end`, "", []);
  assert.deepEqual(blocks.map(({ colours }) => colours), ["", "\x1b[31m", "\x1b[31m", "\x1b[0m"]);
});
