import assert from "node:assert/strict";
import { carryEdit } from "./carry_edit.ts";

Deno.test("a person's edit inside an agent's block takes only that line out of the review", () => {
  // What was there, what the agent made of it, what the person made of that, and what an undo leaves. A letter is a line.
  const cases = [
    ["abc", "ABC", "AxC", "axc"],
    ["abc", "ABC", "ABxC", "abxc"],
    ["abc", "ABC", "AC", "ac"],
    ["az", "ABCz", "ABxz", "axz"],
    ["az", "aBCDz", "aBxDz", "axz"],
    ["abz", "Az", "xz", "xz"],
    ["ab", "ABC", "xBC", "abx"],
  ];
  const undone = cases.map((texts) => {
    const [base, before, after] = texts.map((text) => [...text].join("\n"));
    return [...texts.slice(0, 3), carryEdit(base, before, after).replaceAll("\n", "")];
  });
  assert.deepEqual(undone, cases);
});
