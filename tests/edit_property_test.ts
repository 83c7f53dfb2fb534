/** Random edits of random files, checked against a plain model, the old bytes, undo, and Python's nbformat. */
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { compare } from "../server/common/notebook/delta.ts";
import { planEdits } from "../server/common/notebook/edit.ts";
import { findFaults } from "../server/common/notebook/faults.ts";
import { concat, decode, encode } from "../server/common/bytes.ts";
import { parseNotebook } from "../server/common/notebook/parse.ts";
import { recordCell } from "../server/history/record.ts";
import { planRestore } from "../server/history/restore.ts";
import { assertValid, code, markdown, notebook } from "./support/notebooks.ts";

const text = fc.string({ unit: fc.constantFrom(...'ab \n\n"\\/é<{]\t\f\u2028', "😀", "\r\n", "NaN"), maxLength: 12 });
const metadata = fc.constantFrom({}, { 10: "@1.0", 2: "@NaN", big: "@9007199254740993" }, {
  tags: ["t"],
  scrolled: true,
});
const outputs = fc.subarray([
  { output_type: "stream", name: "stdout", text: ["é\n"] },
  { output_type: "display_data", data: { "application/json": { x: "@1e-07" } }, metadata: {} },
]);
const cell = fc.oneof(
  fc.tuple(text, metadata, outputs).map(([source, metadata, outputs]) =>
    code(source, { metadata, outputs, execution_count: 3 })
  ),
  fc.tuple(text, metadata).map(([source, metadata]) =>
    markdown(source, { source, metadata: { ...metadata, collapsed: "no" }, attachments: { a: { "image/png": "AA" } } })
  ),
);
const file = fc.record({
  cells: fc.array(cell, { maxLength: 5 }),
  minor: fc.constantFrom(0, 2, 4, 5),
  indent: fc.constantFrom(0, 1, 2, 4, "\t"),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  bom: fc.constantFrom("", "\ufeff"),
  ending: fc.constantFrom("", "\n"),
  escapes: fc.boolean(),
  cellsLast: fc.boolean(),
}).map(({ cells, minor, indent, lineEnd, bom, ending, escapes, cellsLast }) => {
  const { cells: list, ...rest } = notebook(cells, { minor, metadata: { n: "@-0.0", cells: [] } });
  let json = JSON.stringify(cellsLast ? { ...rest, cells: list } : { cells: list, ...rest }, null, indent);
  json = json.replace(/"@(.*?)"/g, "$1");
  if (escapes) {
    json = json.replace(/[<\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  }
  return bom + (json + ending).replaceAll("\n", lineEnd);
});
const wish = fc.record({
  op: fc.constantFrom("insert", "update", "move", "delete", "set_type", "set_tags", "clear_outputs"),
  target: fc.nat(),
  place: fc.nat(),
  source: text,
  type: fc.constantFrom("code", "markdown", "raw"),
  tags: fc.array(fc.constantFrom("t", "u", "é"), { maxLength: 3 }),
});

/** Makes a wish into an edit that fits the model, and applies it there. Cells that the batch added have no id yet. */
function grant({ op, target, place, source, type, tags }, model) {
  const known = model.filter(({ id }) => id);
  if (op === "insert" || known.length === 0) {
    const index = place % (model.length + 1);
    model.splice(index, 0, { type, source, tags: [], touched: true });
    return { op: "insert", source, type, index };
  }
  const cell = known[target % known.length];
  const index = place % model.length;
  if (op === "move" || op === "delete") model.splice(model.indexOf(cell), 1);
  else cell.touched = true;
  if (op === "move") model.splice(index, 0, cell);
  Object.assign(cell, { update: { source }, set_type: { type }, set_tags: { tags: [...new Set(tags)] } }[op]);
  return { op, cellId: cell.id, source, type, tags, index };
}

const written = (notebook) => decode(concat(notebook.chunks()));
const facts = ({ type, source, tags }) => ({ type, source, tags });
const outsideCells = ({ cells }, text) => {
  const [first, last] = [cells[0], cells.at(-1)].map(({ bytes }) => decode(bytes));
  return [text.slice(0, text.indexOf(first)), text.slice(text.lastIndexOf(last) + last.length)];
};

Deno.test("any sequence of edits does what it says, touches nothing else, stays valid and can be undone", async () => {
  const folder = Deno.makeTempDirSync();
  const states = [];
  await fc.assert(
    fc.property(file, fc.array(fc.array(wish, { minLength: 1, maxLength: 3 }), { maxLength: 6 }), (text, batches) => {
      const first = parseNotebook(encode(text));
      assert.equal(written(first), text);
      let current = first;
      const entries = [];
      for (const batch of batches) {
        const model = current.cells.map((cell) => ({ id: cell.id, bytes: cell.bytes, ...facts(cell) }));
        const changes = planEdits(current, batch.map((one) => grant(one, model)));
        const next = current.apply(changes);
        const saved = written(next);
        const reread = parseNotebook(encode(saved));
        assert.deepEqual(reread.cells.map(facts), model.map(facts));
        assert.deepEqual(reread.cells.map(({ json }) => json), next.cells.map(({ json }) => json));
        model.forEach(({ touched, bytes }, at) => touched || assert.deepEqual(reread.cells[at].bytes, bytes));
        if (first.cells.length && model.length) {
          assert.deepEqual(outsideCells(reread, saved), outsideCells(first, text));
        }
        assert.equal(saved.includes("\r\n") && /[^\r]\n/.test(saved), false);
        assert.deepEqual([...findFaults(reread)], []);
        states.push(join(folder, `${states.length}.ipynb`));
        Deno.writeTextFileSync(states.at(-1), saved);
        const keep = (json) => ({ kept: json.toBase64() });
        const cells = compare(current, next, changes).map((delta) => recordCell(delta, current, next, new Set(), keep));
        const line = JSON.stringify(cells);
        entries.push(JSON.parse(line, (_, value) => value?.kept ? Uint8Array.fromBase64(value.kept) : value));
        current = next;
      }
      // Edits that came to nothing are no entry.
      for (const cells of entries.filter(({ length }) => length > 0).reverse()) {
        current = current.apply(planRestore(current, 1, [cells]).changes);
      }
      const content = ({ id, source, json }) => ({ ...json, id, source });
      assert.deepEqual(current.cells.map(content), first.cells.map(content));
      for (const number of ["9007199254740993", "1e-07", "1.0"]) {
        assert.equal(written(current).split(number).length, text.split(number).length);
      }
    }),
    { seed: 20, numRuns: 400 },
  );
  await assertValid(...states);
  Deno.removeSync(folder, { recursive: true });
});

Deno.test("a damaged file is refused or read as JSON reads it, and never written differently", async () => {
  const damage = fc.record({ at: fc.nat(), cut: fc.nat(3), put: fc.constantFrom("", ...'"\\{}[],:x1\n') });
  await fc.assert(
    fc.property(file, damage, (text, { at, cut, put }) => {
      const start = at % text.length;
      const damaged = (text.slice(0, start) + put + text.slice(start + cut)).toWellFormed();
      const standard = () => JSON.parse(damaged.replace(/^\ufeff/, "").replace(/(?<=[:\s]|")NaN(?=[\s,}])/g, "null"));
      let parsed;
      try {
        parsed = parseNotebook(encode(damaged));
      } catch (error) {
        return assert.equal(error.code, "invalid_notebook", error.stack);
      }
      assert.equal(parsed.cells.length, standard().cells.length);
      assert.equal(written(parsed), damaged);
      assert.ok(Array.isArray([...findFaults(parsed)]));
    }),
    { seed: 21, numRuns: 3000 },
  );
});
