import assert from "node:assert/strict";
import * as fc from "fast-check";
import { changesBetween, mapOffset } from "./outside_change.ts";
import { mergeTexts } from "./text_merge.ts";

const texts = fc.array(fc.constantFrom("", "a", "b", "a b", "b c", "😀"), { maxLength: 7 }).map((all) =>
  all.join("\n")
);

Deno.test("mergeTexts joins changes to neighbouring lines", () => {
  for (const [mine, theirs, merged] of [["A\nb", "a\nB", "A\nB"], ["a\nb\nc", "a\nB", "a\nB\nc"], ["b", "a\nB", "B"]]) {
    const merge = mergeTexts({ base: "a\nb", mine, theirs });
    assert.deepEqual([merge.overlaps, merge.mine], [false, merged]);
  }
});

Deno.test("mergeTexts leaves only the overlap to a choice", () => {
  const { found: _, ...merge } = mergeTexts({
    base: "1\n2\n3\n4\n5",
    mine: "I\n2\nme\n4\n5",
    theirs: "1\n2\nyou\n4\nV",
  });
  assert.deepEqual(merge, {
    overlaps: true,
    mine: "I\n2\nme\n4\nV",
    theirs: "I\n2\nyou\n4\nV",
    both: "I\n2\nme\nyou\n4\nV",
  });
});

Deno.test("mergeTexts guards typing that is saved, but not what another added meanwhile", () => {
  const typed = { found: "a", base: "a\ntyped", mine: "a\ntyped" };
  const rewritten = mergeTexts({ ...typed, theirs: "b" });
  assert.deepEqual([rewritten.overlaps, rewritten.both], [true, "typed\nb"]);
  const { overlaps, mine, found } = mergeTexts({ ...typed, theirs: "b\ntyped\nc" });
  assert.equal(overlaps, false);
  assert.equal(mergeTexts({ found, base: mine, mine, theirs: "B\ntyped\nC" }).overlaps, false);
  assert.equal(mergeTexts({ found, base: mine, mine, theirs: "b\nc" }).overlaps, true);
});

Deno.test("mergeTexts drops no new line of either side unasked", async () => {
  const property = fc.property(texts, texts, texts, texts, (found, base, mine, theirs) => {
    const merge = mergeTexts({ found, base, mine, theirs });
    const isNew = (line: string, ...others: string[]) => !others.some((text) => text.split("\n").includes(line));
    const wanted = [
      ...mine.split("\n").filter((line) => isNew(line, base) || isNew(line, found, theirs)),
      ...theirs.split("\n").filter((line) => isNew(line, base)),
    ];
    assert.deepEqual(wanted.filter((line) => isNew(line, merge.both)), []);
    if (!merge.overlaps) assert.deepEqual([merge.mine, merge.theirs], [merge.both, merge.both]);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

Deno.test("changesBetween leads from one text to the other", async () => {
  const property = fc.property(texts, texts, (before, after) => {
    const changed = changesBetween(before, after)
      .reduceRight((text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to), before);
    assert.equal(changed, after);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

Deno.test("mapOffset keeps the caret with its words", () => {
  const cases = [
    ["note|", "note first\nnote|"],
    ["note|", "note|\nBudget is 25000"],
    ["|a", "new\n|a"],
    ["a\n|b", "a\nnew\n|b"],
    ["one two| three", "1 two| 3"],
    ["x = ol|d + 1", "x = fresh| + 1"],
  ];
  for (const [before, after] of cases) {
    const changes = changesBetween(before.replace("|", ""), after.replace("|", ""));
    assert.equal(mapOffset(changes, before.indexOf("|")), after.indexOf("|"), after);
  }
});
