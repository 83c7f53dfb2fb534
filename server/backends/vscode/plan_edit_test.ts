import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compare } from "../../common/notebook/delta.ts";
import { planEdits } from "../../common/notebook/edit.ts";
import { Mirror } from "./mirror.ts";
import { planEdit } from "./plan_edit.ts";

const FRAME = { metadata: {}, nbformat: 4, nbformat_minor: 5 };
const OUTPUTS = [{ output_type: "stream", name: "stdout", text: ["out\n"] }];

function cell(id, source = id) {
  return { id, cell_type: "code", source: [source], metadata: {}, execution_count: 1, outputs: OUTPUTS };
}

function mirrorOf(ids) {
  const mirror = new Mirror();
  mirror.take({ frame: FRAME, order: ids, cells: Object.fromEntries(ids.map((id) => [id, cell(id)])) });
  return mirror;
}

Deno.test("planEdit gives splices that reach any batch's result, and never replaces the running cell to move it", async () => {
  const ids = [..."abcdef"];
  const cellId = fc.constantFrom(...ids.slice(1));
  const edit = fc.oneof(
    fc.record({ op: fc.constant("move"), cellId: fc.constantFrom(...ids), index: fc.nat(4) }),
    fc.record({ op: fc.constant("insert"), source: fc.constant("new"), index: fc.nat(4) }),
    fc.record({ op: fc.constant("update"), cellId, source: fc.constant("changed") }),
    fc.record({ op: fc.constant("clear_outputs"), cellId }),
  );
  const property = fc.property(fc.array(edit, { maxLength: 6 }), fc.option(cellId), (edits, deleted) => {
    const before = mirrorOf(ids).notebook;
    const changes = planEdits(before, [...edits, ...deleted ? [{ op: "delete", cellId: deleted }] : []], () => {});
    const after = before.apply(changes);
    const { splices, texts } = planEdit(before, after, compare(before, after, changes), (id) => id, "a");
    const editor = ids.map((id) => ({ id, source: id, hasOutputs: true }));
    const [running] = editor;
    for (const { key, source } of texts) editor[ids.indexOf(key)].source = source;
    for (const { index, count, cells } of splices.toReversed()) {
      const added = cells.map(({ json: { id, source, outputs }, outputsOf }) => (
        { id, source: source.join(""), hasOutputs: outputsOf === id || outputs.length > 0 }
      ));
      editor.splice(index, count, ...added);
    }
    assert.deepEqual(
      editor,
      after.cells.map(({ id, source, outputs }) => ({ id, source, hasOutputs: outputs.length > 0 })),
    );
    assert.ok(editor.includes(running));
  });
  await fc.assert(property, { seed: 9, numRuns: 300 });
});

Deno.test("Mirror keeps a pasted copy from taking its original's id, and takes an id that arrives late", () => {
  const mirror = mirrorOf(["a"]);
  const [original] = mirror.notebook.cells;
  const { id: _, ...withoutId } = cell("", "typed");
  const pasted = mirror.take({ order: ["copy", "a", "new"], cells: { copy: cell("a"), new: withoutId } });
  assert.equal(pasted.cells[1], original);
  assert.equal(new Set(pasted.cells.map(({ id }) => id)).size, 3);
  assert.equal(mirror.take({ cells: { copy: cell("a") } }), pasted);
  const named = mirror.take({ cells: { new: cell("late", "typed") } });
  assert.deepEqual(named.cells.map(({ id }) => id), [pasted.cells[0].id, "a", "late"]);
  assert.equal(mirror.keyOf("late"), "new");
});
