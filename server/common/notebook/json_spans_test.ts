import assert from "node:assert/strict";
import { readJson, scan } from "./json_spans.ts";
import { decode, encode } from "../bytes.ts";

Deno.test("scan finds the end of a long string, and its faults, at every alignment", () => {
  for (let length = 120; length < 280; length++) {
    for (const last of ["", "\\", '"', "é😀", "\n"]) {
      const item = JSON.stringify("x".repeat(length) + last + "y".repeat(length % 7));
      assert.deepEqual(scan(encode(`[${item},"next"]`)).items.map(({ end }) => end)[0], encode(item).length + 1);
    }
    assert.throws(() => scan(encode(`["${"x".repeat(length)}\nxxxxxxxx"]`)), { kind: "syntax", offset: length + 2 });
    assert.throws(() => scan(encode(`["${"x".repeat(length)}`)), { kind: "cut" });
  }
});

Deno.test("decode keeps a replacement character that is really there, and refuses broken UTF-8", () => {
  assert.equal(decode(encode("\ufeffa\ufffd")), "\ufeffa\ufffd");
  assert.throws(() => decode(Uint8Array.of(0x61, 0xe9)), TypeError);
});

Deno.test("readJson reads Python's NaN and Infinity as null, beside a string with any number of escapes", () => {
  const text = "NaN\n".padEnd(10_000_000, "\n");
  const [first, ...rest] = readJson(encode(`[${JSON.stringify(text)},NaN, -Infinity,-1e5,true,Infinity]`));
  assert.ok(first === text);
  assert.deepEqual(rest, [null, null, -1e5, true, null]);
});
