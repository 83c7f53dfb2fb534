import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decode, encode } from "../common/bytes.ts";
import { Canvas } from "./canvas_file.ts";

const FILES = [
  "",
  "{}",
  '\uFEFF{"own":"}","nodes":null}',
  '{\r\n\t"edges": [],\r\n\t"own": 1.0\r\n}\r\n',
  '{ "nodes": [1], "nodes": [ ], "own": ["nodes"] }\n',
];

Deno.test("Canvas.apply, again and again, writes what it holds into a file of any manner", () => {
  const added = (id) => ({ id, before: null, after: { id, label: "字" } });
  for (const file of FILES) {
    const { bytes, nodes, edges } = Canvas.parse(encode(file))
      .apply({ nodes: [added("a"), added("b")], edges: [] })
      .apply({ nodes: [{ id: "a", before: { label: "字" }, after: { label: "Longer" } }], edges: [added("e")] })
      .apply({ nodes: [{ id: "b", before: {}, after: null }], edges: [added("f")] });
    const read = Canvas.parse(bytes);
    assert.deepEqual([read.nodes.items, read.edges.items], [nodes.items, edges.items]);
    assert.deepEqual([...nodes.items, ...edges.items].map(({ label }) => label), ["Longer", "字", "字"]);
    assert.ok(decode(bytes).includes(/"own":.{3}/.exec(file)?.[0] ?? ""));
    if (file.includes("\r")) assert.doesNotMatch(decode(bytes), /[^\r]\n|^ /m);
  }
});

Deno.test("Canvas.apply leaves each canvas that it began from as it was, whatever is made from which", async () => {
  const file = '{"nodes": [ {"id":"a"} ,\n 7,{"id": "b"},  {"id": "c"}, {"id": "a", "label": "twin"} ]}';
  const ids = ["a", "b", "c", "d", "e"];
  const change = fc.record({ id: fc.constantFrom(...ids), label: fc.option(fc.string()), index: fc.nat(9) });
  const step = fc.tuple(fc.nat(), fc.uniqueArray(change, { selector: ({ id }) => id, maxLength: 3 }));
  const property = fc.property(fc.array(step), (steps) => {
    const canvases = [Canvas.parse(encode(file))];
    for (const [choice, changes] of steps) {
      const base = canvases[choice % canvases.length];
      const nodes = changes.map(({ id, label, index }) =>
        base.nodes.get(id)
          ? { id, before: {}, after: label === null ? null : { label } }
          : { id, before: null, after: { id, label }, index }
      );
      canvases.push(base.apply({ nodes, edges: [] }));
    }
    const held = ({ nodes }) => [nodes.items, ids.map((id) => [nodes.indexOf(id), nodes.get(id)])];
    for (const canvas of canvases) assert.deepEqual(held(canvas), held(Canvas.parse(canvas.bytes)));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  const added = Canvas.parse(encode(file)).apply({ nodes: [{ id: "d", before: null, after: { id: "d" } }], edges: [] });
  assert.equal(decode(added.bytes), file.replace(" ]", ', {"id":"d"} ]'));
});

Deno.test("Canvas.parse names an unfinished merge, and any other fault on one line", () => {
  const merge = '{\r\n<<<<<<< HEAD\r\n"a": 1\r\n=======\r\n>>>>>>> main\r\n}';
  assert.throws(() => Canvas.parse(encode(merge)), { message: /conflict markers, the first on line 2/ });
  assert.throws(() => Canvas.parse(encode('{\n"x": NaN\n}')), { message: /^It is not valid JSON: .*NaN.*Mend/ });
});
