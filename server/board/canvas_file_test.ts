import assert from "node:assert/strict";
import { decode, encode } from "../notebook/json_spans.ts";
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
