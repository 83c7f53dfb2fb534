import assert from "node:assert/strict";
import * as fc from "fast-check";
import { foldLog } from "./fold_log.ts";

const epochs = (count) => Array.from({ length: count }, (_, at) => `epoch ${at} loss ${(1 - at / 400).toFixed(3)}`);
const folded = (lines) => foldLog(`${lines.join("\n")}\n`).split("\n").slice(0, -1);

Deno.test("foldLog keeps the ends of a regular log", () => {
  const lines = epochs(200);
  assert.deepEqual(folded(lines), [...lines.slice(0, 3), "[… 194 similar lines …]", ...lines.slice(-3)]);
});

Deno.test("foldLog keeps a warning, a NaN and a spike in the middle", () => {
  for (const odd of ["Warning: overflow", "epoch 90 loss nan", "epoch 90 loss inf", "epoch 90 loss 4.1e+03"]) {
    const middle = folded(epochs(200).with(90, odd)).slice(3, -3);
    assert.deepEqual(middle, ["[… 87 similar lines …]", odd, "[… 106 similar lines …]"]);
  }
});

Deno.test("foldLog shows where a log turns to NaN for good", () => {
  const lines = epochs(200).map((line, at) => at < 120 ? line : `epoch ${at} loss nan`);
  assert.deepEqual(folded(lines).slice(6, 8), [lines[119], lines[120]]);
});

Deno.test("foldLog leaves a short log, and lines that differ in words", () => {
  const words = Array.from({ length: 200 }, (_, at) => `${"abcdefghijklmnopqrst"[at % 20]}: ${at}`);
  for (const lines of [epochs(60), words]) assert.deepEqual(folded(lines), lines);
});

Deno.test("foldLog accounts for every line, in its place", async () => {
  const line = fc.oneof(fc.nat(99).map((n) => `step ${n}`), fc.constantFrom("", "step -1e9", " 5%|█  |", "odd"));
  await fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 300, size: "max" }), (lines) => {
      let at = 0;
      for (const shown of folded(lines)) {
        const gap = /^\[… (\d+) similar/.exec(shown);
        if (gap) at += Number(gap[1]);
        else assert.equal(shown, lines[at++]);
      }
      assert.equal(at, lines.length);
    }),
    { seed: 1, numRuns: 200 },
  );
});
