import assert from "node:assert/strict";
import * as fc from "fast-check";
import { concat, decode, encode } from "../server/common/bytes.ts";
import { parseNotebook } from "../server/common/notebook/parse.ts";
import { showsConflict } from "../server/common/versions/markers.ts";
import { mergeNotebooks } from "../server/common/versions/merge.ts";
import { branchings, versionsOf } from "./support/branches.ts";

const RUNS = { seed: Number(Deno.env.get("NOTEBENCH_SEED") ?? 20), numRuns: 1_500 };

function merge(...files) {
  const [base, ours, theirs] = files.map((file) => parseNotebook(encode(file)));
  const { notebook, conflicts } = mergeNotebooks({ base, ours, theirs });
  const text = decode(concat(notebook.chunks()));
  return { text, conflicts, cells: parseNotebook(encode(text)).cells, base, ours, theirs };
}

Deno.test("a merge loses no edit of either side, and leaves no output under another source", async () => {
  await fc.assert(
    fc.property(branchings, (branching) => {
      const { cells: versions, files } = versionsOf(branching);
      const { text, cells, conflicts, ...given } = merge(...files);
      const [old, ...sides] = versions.map((cells) => new Set(cells.flatMap(({ lines }) => lines)));
      const lines = cells.flatMap(({ source }) => source.split("\n"));
      const settled = cells.filter(({ source }) => !showsConflict(source));
      const settledLines = settled.flatMap(({ source }) => source.split("\n"));

      for (const line of sides[0].intersection(sides[1])) assert.ok(lines.includes(line), `${line} is lost`);
      for (const side of sides) {
        for (const line of side.difference(old)) assert.ok(lines.includes(line), `${line} is lost`);
        for (const line of old.difference(side)) assert.ok(!settledLines.includes(line), `${line} is back`);
      }
      assert.equal(new Set(settledLines).size, settledLines.length);
      for (const tag of versions.flat().flatMap(({ tags }) => tags)) {
        assert.ok(cells.some(({ tags }) => tags.includes(tag)));
      }
      for (const { source, outputs } of settled) {
        for (const { text } of outputs) assert.equal(text[0].split(" by ")[0], source.replaceAll("\n", ";"));
      }
      for (const [index, { source }] of cells.entries()) {
        assert.ok(!showsConflict(source) || conflicts.some((conflict) => conflict.index === index));
      }
      const [base, ours, theirs] = [given.base, given.ours, given.theirs]
        .map(({ cells }) => new Set(cells.map(({ bytes }) => decode(bytes))));
      for (const untouched of base.intersection(ours).intersection(theirs)) assert.ok(text.includes(untouched));
      assert.ok(cells.every(({ hasStoredId }) => hasStoredId === branching.hasIds));
    }),
    RUNS,
  );
});

Deno.test("where one side changed nothing, or both did the same, the merge is that file", async () => {
  await fc.assert(
    fc.property(branchings, (branching) => {
      const [base, changed] = versionsOf(branching).files;
      for (const sides of [[changed, base], [base, changed], [changed, changed]]) {
        const { text, conflicts } = merge(base, ...sides);
        assert.deepEqual({ text, conflicts }, { text: changed, conflicts: [] });
      }
    }),
    { ...RUNS, numRuns: 500 },
  );
});
