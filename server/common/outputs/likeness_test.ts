import assert from "node:assert/strict";
import { firstDifference, outputsKey } from "./likeness.ts";

const keyOf = (text) => outputsKey([{ output_type: "stream", name: "stderr", text }]);

Deno.test("outputsKey leaves out a bar's times and padding, but not its values", () => {
  const key = keyOf("100%|██| 3/3 [00:01<00:00, 9.5it/s, loss=0.1]\n");
  assert.equal(keyOf("100%|██| 3/3 [00:04<00:00,  1.33s/it, loss=0.1]  \n"), key);
  assert.notEqual(keyOf("100%|██| 3/3 [00:01<00:00, 9.5it/s, loss=0.2]\n"), key);
});

Deno.test("firstDifference gives the words that differ, and never two that are alike", () => {
  assert.equal(firstDifference("n 3\nmean 1.2", "n 3\nmean 121.6"), "1.2 → 121.6");
  assert.equal(firstDifference("a\nb c", "a"), "b c → nothing");
  assert.equal(firstDifference("a b\nc", "a  b\nc"), "in its spacing");
});
