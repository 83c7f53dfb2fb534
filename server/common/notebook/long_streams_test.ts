import assert from "node:assert/strict";
import * as fc from "fast-check";
import { splitLines } from "./format.ts";
import { concat, decode, encode } from "../bytes.ts";
import { OutputCollector } from "./output_collector.ts";
import { parseNotebook } from "./parse.ts";
import { readCellSource } from "./read_cell.ts";

const fileWith = (outputs, indent = 1) =>
  JSON.stringify({ cells: [{ cell_type: "code", outputs, source: ["1"] }], nbformat: 4 }, null, indent);
const printed = (text, name = "stdout") => ({ name, output_type: "stream", text });
const MANY_LINES = Array.from({ length: 9_000 }, (_, n) => `${n}\n`);

Deno.test("a long stream is saved as nbformat's lines, and says the same when it is read again", async () => {
  const unit = fc.string({ unit: fc.constantFrom(...'an\n\n\\"\t\x1bé😀$&', "\ud800"), minLength: 1 });
  const chunk = fc.record({ unit, count: fc.nat(8_000), name: fc.constantFrom("stdout", "stdout", "stderr") });
  const style = fc.constantFrom([1, "\n"], [4, "\r\n"], ["\t", "\n"], [0, "\n"]);
  await fc.assert(
    fc.property(fc.array(chunk, { maxLength: 5 }), style, (chunks, [indent, lineEnd]) => {
      const collector = new OutputCollector();
      for (const { unit, count, name } of chunks) {
        collector.apply({ type: "stream", content: { name, text: unit.repeat(count) } });
      }
      const write = (outputs) => fileWith(outputs, indent).replaceAll("\n", lineEnd);
      const empty = parseNotebook(encode(write([])));
      const cell = empty.revise(empty.cells[0], { outputs: collector.outputs() });
      const saved = concat(empty.apply([{ kind: "replace", cell }]).chunks());
      const lines = collector.outputsSince(new Map()).map(({ name, text }) => printed(splitLines(text), name));
      assert.ok(decode(saved) === write(lines));
      assert.equal(parseNotebook(saved).cells[0].outputsFingerprint, cell.outputsFingerprint);
    }),
    { seed: 3, numRuns: 60 },
  );
});

Deno.test("parseNotebook joins only the lines of streams, and misses no fault among them", () => {
  const chart = { data: { "application/json": { text: ["a", "b"] } }, output_type: "display_data" };
  const outputs = [printed(MANY_LINES), chart, printed(["a", 1]), printed([]), null];
  const text = fileWith(outputs);
  assert.deepEqual(parseNotebook(encode(text)).cells[0].json.outputs, outputs.with(0, printed(MANY_LINES.join(""))));
  const line = text.slice(0, text.indexOf('"5000')).split("\n").length;
  for (const damage of ['"\\x"', '"\\u00", "41"', '"a" "b"', '"a",', '"\t"', "None", "tru"]) {
    const damaged = encode(text.replace('"5000\\n"', damage));
    assert.throws(() => parseNotebook(damaged), { code: "invalid_notebook", message: new RegExp(`line ${line} `) });
  }
  const halves = Uint8Array.from(text.replace('"5000\\n"', '"\xc3", "\xa9"'), (letter) => letter.charCodeAt(0));
  assert.throws(() => parseNotebook(halves), /not UTF-8/);
});

Deno.test("readCellSource gives a large cell the source and handle that it has when read whole", () => {
  const file = encode(fileWith([printed(MANY_LINES)]));
  const [{ id, source, outputs }] = parseNotebook(file, undefined, readCellSource).cells;
  assert.deepEqual([id, source, outputs], [parseNotebook(file).cells[0].id, "1", []]);
});
