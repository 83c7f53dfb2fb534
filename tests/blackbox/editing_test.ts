import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { AT_REST_MS } from "../../server/files/half_written.ts";
import { assertValid, code, markdown, notebook } from "../support/notebooks.ts";
import { agentTest, idsIn, productTest, until } from "../support/product.ts";

const revOf = (source) => createHash("sha1").update(source).digest("hex").slice(0, 10);

async function opened(box, content, options) {
  const path = box.write("n.ipynb", content);
  const agent = await box.agent(options);
  const ids = idsIn(await agent.call("open_notebook", { path }));
  const refused = (code, ...operations) => agent.refused(code, "edit_notebook", { path, operations });
  return { path, agent, ids, refused };
}

productTest("an outside change to the same cell is a conflict, and one to another cell is kept", async (box) => {
  const { path, agent, refused } = await opened(box, notebook([code("x = 1"), code("y = 1")]));
  const { atime, mtime } = Deno.statSync(box.path(path));
  box.write(path, notebook([code("x = 2"), code("y = 1")]));
  Deno.utimeSync(box.path(path), atime, mtime);
  const update = (source) => ({ op: "update", cellId: "c0", source });
  assert.match(await refused("revision_conflict", update("x = 3")), new RegExp(`rev=${revOf("x = 2")}:\nx = 2$`));
  assert.deepEqual(box.sources(path), ["x = 2", "y = 1"]);

  box.write(path, notebook([code("x = 2"), code("y = 2")]));
  await agent.edit(path, update("x = 3"));
  Deno.utimeSync(box.path(path), new Date(), new Date(Date.now() + 5000));
  await agent.edit(path, update("x = 4"));
  assert.deepEqual(box.sources(path), ["x = 4", "y = 2"]);
});

productTest("a cell is not overwritten unseen, and expectedRevision stands in for having seen it", async (box) => {
  const path = box.write("n.ipynb", notebook([code("a"), code("b"), code("c")]));
  const [agent, other] = await Promise.all([box.agent(), box.agent()]);
  const refused = (operation, rest) =>
    agent.refused("revision_conflict", "edit_notebook", { path, operations: [operation], ...rest });
  await refused({ op: "update", cellId: "c0", source: "A" });
  await refused({ op: "delete", cellId: "c1" });
  await refused({ op: "update", cellId: "c2", source: "C", expectedRevision: revOf("other") });
  await other.edit(path, { op: "update", cellId: "c2", source: "C", expectedRevision: revOf("c") });
  await refused({ op: "move", cellId: "c2", index: 0 });
  const { revision } = await agent.json("open_notebook", { path });
  await other.edit(path, { op: "insert", source: "d" });
  await refused({ op: "insert", source: "e" }, { expectedRevision: revision });
  assert.deepEqual(box.sources(path), ["a", "b", "C", "d"]);
});

productTest("cells are addressed by id however they shift, and new ones append in call order", async (box) => {
  const { path, agent, refused } = await opened(box, notebook([code("A"), code("B"), code("C")]));
  box.write(path, { ...notebook([]), cells: [code("top", { id: "top" }), ...box.cells(path)] });
  assert.match(await agent.edit(path, { op: "update", cellId: "c1", source: "B2" }), /^\[2\] code id=c1 /m);
  const replies = await Promise.all(["D", "E", "F"].map((source) => agent.edit(path, { op: "insert", source })));
  assert.deepEqual(replies.flatMap(idsIn), box.cells(path).slice(-3).map(({ id }) => id));
  await agent.edit(
    path,
    { op: "insert", source: "0", index: 0 },
    { op: "insert", source: "1", after: "c0" },
    { op: "insert", source: "2", before: "c2", type: "markdown" },
    { op: "move", cellId: "top", index: 9 },
  );
  assert.deepEqual(box.sources(path), ["0", "A", "1", "B2", "2", "C", "D", "E", "F", "top"]);
  assert.match(await refused("not_found", { op: "delete", cellId: "7" }), /\[1\] c0/);
  await refused("invalid_arguments", { op: "insert", source: "x", index: 99 });
  await refused("invalid_arguments", { op: "insert", source: "x", index: 0, after: "c0" });
  await refused("invalid_arguments", { op: "clear_outputs", cell_id: "c0" });
  await refused("invalid_arguments", { op: "update", cellId: "c0" });
  await refused("invalid_arguments", { op: "set_tags", cellId: "c0", tags: ["a,b"] });
});

productTest("changing one word changes one word of the file, in any layout", async (box) => {
  const agent = await box.agent();
  const metadata = { z: "@1.0", 10: "@9007199254740993", 2: "@NaN", e: "@1e-07" };
  const content = notebook([
    markdown("é <b>", { metadata }),
    code("é = 'word'\nother / line", { metadata, extra: 1 }),
    code("z"),
  ], { metadata });
  const serialise = (indent) => JSON.stringify(content, null, indent).replace(/"@(.*?)"/g, "$1");
  const layouts = {
    jupyter: `${serialise(1)}\n`,
    colab: serialise(2),
    vscode: `${serialise(4)}\n`,
    tabs: serialise("\t"),
    compact: serialise(0),
    windows: `\ufeff${serialise(1).replaceAll("\n", "\r\n")}\r\n`,
    escaped: serialise(1).replaceAll("é", "\\u00E9").replaceAll("/", "\\/").replaceAll("<", "\\u003c"),
  };
  for (const [name, text] of Object.entries(layouts)) {
    const path = box.write(`${name}.ipynb`, text);
    const before = Deno.statSync(box.path(path));
    await agent.call("read_notebook", { path });
    assert.equal(Deno.statSync(box.path(path)).ino, before.ino);
    await agent.edit(path, { op: "replace", cellId: "c1", oldText: "word", newText: "term" });
    assert.equal(box.text(path), text.replace("word", "term"), name);
  }
});

productTest("replace changes one exact match and shows a short diff", async (box) => {
  const long = Array.from({ length: 200 }, (_, at) => at === 120 ? "lr = 0.1" : `v${at} = ${at}`).join("\n");
  const { path, agent, refused } = await opened(box, notebook([code(long), code("ababa"), code("a\r\nb\r\nc")]));
  const before = box.text(path);
  const replace = { op: "replace", cellId: "c0", oldText: "lr = 0.1", newText: "lr = $& 0.2" };
  await refused("ambiguous_match", { op: "replace", cellId: "c1", oldText: "aba", newText: "x" });
  await refused("no_match", replace, { op: "replace", cellId: "c1", oldText: "abc", newText: "x" });
  const preview = await agent.call("edit_notebook", { path, operations: [replace], dryRun: true });
  assert.match(
    preview,
    /^Dry run[^]*@@ line 119 @@\n v118 = 118\n v119 = 119\n-lr = 0.1\n\+lr = \$& 0.2\n v121 = 121\n v122 = 122$/,
  );
  assert.equal(box.text(path), before);
  assert.match(await agent.edit(path, replace), /^\[0\] code id=c0 rev=\w+ edited$/m);
  await agent.edit(path, { op: "replace", cellId: "c2", oldText: "a\nb", newText: "x\ny" });
  assert.deepEqual(box.sources(path), [long.replace("0.1", () => "$& 0.2"), "ababa", "x\r\ny\r\nc"]);
});

agentTest("the file stays valid, and each output keeps its type", async ({ box, agent, path }) => {
  const steps = [];
  const keep = () => steps.push(box.path(box.write(`step${steps.length}.ipynb`, box.text(path))));
  keep();
  const [cellId] = idsIn(await agent.run(path, 'display("a", display_id=True)', "print(1); 1/0"));
  keep();
  assert.deepEqual(box.cells(path).map(({ outputs }) => outputs.map(({ output_type }) => output_type)), [
    ["display_data", "execute_result"],
    ["stream", "error"],
  ]);
  await agent.run(path, 'display({"text/plain": 5, "image/png": None}, raw=True)');
  keep();
  await agent.edit(path, { op: "set_type", cellId, type: "markdown" });
  keep();
  await agent.edit(path, { op: "clear_outputs" });
  keep();
  assert.deepEqual([box.cells(path)[1].outputs, box.cells(path)[1].execution_count], [[], null]);
  await assertValid(...steps);
});

productTest("a change of type drops only what the new type forbids", async (box) => {
  const attachments = { "a.png": { "image/png": "AAAA" } };
  const metadata = { tags: ["t"], collapsed: "yes", own: 1 };
  const { path, agent } = await opened(box, notebook([markdown("text", { attachments, metadata })]));
  await agent.edit(path, { op: "set_type", cellId: "c0", type: "raw" });
  assert.deepEqual(box.cells(path), [markdown("text", { id: "c0", cell_type: "raw", attachments, metadata })]);
  await agent.edit(path, { op: "set_type", cellId: "c0", type: "code" });
  assert.deepEqual(box.cells(path), [code("text", { id: "c0", metadata: { tags: ["t"], own: 1 } })]);
});

productTest("every cell has a steady handle, and ids are written only where the version has them", async (box) => {
  const agent = await box.agent();
  const cells = [code("same"), code("same"), code("other")];
  const files = {
    "old.ipynb": notebook(cells, { minor: 2 }),
    "missing.ipynb": { ...notebook([]), cells },
    "twice.ipynb": notebook(cells.map((cell, at) => ({ ...cell, id: at < 2 ? "dup" : "good" }))),
  };
  for (const [path, content] of Object.entries(files)) {
    box.write(path, content);
    const ids = idsIn(await agent.call("open_notebook", { path }));
    assert.equal(ids.length, 3);
    assert.deepEqual(idsIn(await agent.call("read_notebook", { path })), ids);
    const [added] = idsIn(await agent.edit(path, { op: "insert", source: "new", index: 0 }));
    await agent.edit(path, { op: "update", cellId: ids[1], source: "second" });
    assert.deepEqual(box.sources(path), ["new", "same", "second", "other"]);
    assert.deepEqual(idsIn(await agent.call("open_notebook", { path })), [added, ...ids]);
  }
  assert.ok(box.cells("old.ipynb").every((cell) => !("id" in cell)));
  assert.equal(box.cells("twice.ipynb")[3].id, "good");
  await assertValid(box.path("old.ipynb"), box.path("twice.ipynb"));
});

productTest("a handle follows its cell through outside changes, or fails", async (box) => {
  const old = (...sources) => notebook(sources.map((source) => code(source)), { minor: 2 });
  const { path, agent, ids, refused } = await opened(box, old("x = 1", "keep", "goes"));
  box.write(path, old("x = 2", "keep", "something else"));
  assert.match(await refused("revision_conflict", { op: "update", cellId: ids[0], source: "x = 3" }), /x = 2$/);
  await refused("not_found", { op: "delete", cellId: ids[2] });
  box.write(path, old("top", "x = 2", "keep"));
  await agent.edit(path, { op: "update", cellId: ids[1], source: "kept" });
  assert.deepEqual(box.sources(path), ["top", "x = 2", "kept"]);
});

agentTest("sources come back character for character", async ({ box, agent, path }) => {
  const sources = [
    "# c\nprint(1)\n",
    "a\fb",
    "a\u2028b\u0085c",
    "a\\nb",
    "x\n# %% [code]\ny",
    "a\r\nb\rc",
    "",
    "\n\n",
    "\0",
  ];
  await agent.refused("invalid_arguments", "edit_notebook", { path, operations: [{ op: "insert", source: "\ud800" }] });
  await agent.edit(path, ...sources.map((source) => ({ op: "insert", source })));
  assert.deepEqual(box.sources(path), sources);
  assert.deepEqual(box.cells(path).slice(0, 3).map(({ source }) => source.length), [2, 1, 1]);
  assert.deepEqual((await agent.json("read_notebook", { path })).cells.map(({ source }) => source), sources);
});

productTest("an empty file is a new notebook, and a broken one is refused by name and left alone", async (box) => {
  const agent = await box.agent();
  await agent.edit(box.write("empty.ipynb", ""), { op: "insert", source: "1" });
  await assertValid(box.path("empty.ipynb"));

  const good = JSON.stringify(notebook([code("<<<<<<< not a marker\n=======")]), null, 1);
  await agent.call("open_notebook", { path: box.write("good.ipynb", good) });
  const broken = [
    [
      good.replace(' "metadata"', '<<<<<<< HEAD\n "a": 1,\n=======\n>>>>>>> theirs\n "metadata"'),
      /conflict markers.*line \d/,
    ],
    [good.slice(0, -40), /cut short/],
    [good.slice(0, good.indexOf("marker")), /cut short/],
    [good.replace("null", "nul"), /line \d+ has/],
    ["print(1)", /not a notebook's JSON/],
    ['{"a": 1}', /no "cells"/],
    [new Uint8Array([...new TextEncoder().encode(good)].map((byte) => byte === 0x6b ? 0xe9 : byte)), /not UTF-8/],
  ];
  for (const [content, reason] of broken) {
    const path = box.write("good.ipynb", content);
    const bytes = Deno.readFileSync(box.path(path));
    assert.match(await agent.refused("invalid_notebook", "open_notebook", { path, create: true }), reason);
    await agent.refused("invalid_notebook", "edit_notebook", { path, operations: [{ op: "insert", source: "1" }] });
    assert.deepEqual(Deno.readFileSync(box.path(path)), bytes);
  }
  const invalid = box.write("invalid.ipynb", notebook([markdown("m", { outputs: [] })]));
  assert.match(await agent.call("open_notebook", { path: invalid }), /invalid.*cell \[0\] has a stray "outputs"/);
});

productTest("nbformat 3 is converted by the first change, and the reply says so", async (box) => {
  const outputs = [{ output_type: "pyout", prompt_number: 1, text: ["2"], metadata: {} }];
  const cells = [
    { cell_type: "heading", level: 2, metadata: {}, source: ["Title"] },
    { cell_type: "code", input: ["1 +\n", "1"], language: "python", metadata: {}, outputs, prompt_number: 1 },
  ];
  const content = { metadata: { name: "" }, nbformat: 3, nbformat_minor: 0, worksheets: [{ cells, metadata: {} }] };
  const { path, agent, ids } = await opened(box, content);
  assert.deepEqual(JSON.parse(box.text(path)), content);
  assert.match(await agent.edit(path, { op: "insert", source: "3" }), /converted from nbformat 3/);
  assert.deepEqual(box.sources(path), ["## Title", "1 +\n1", "3"]);
  assert.deepEqual([box.cells(path)[1].id, box.shown(path, 1)], [ids[1], "2"]);
  await assertValid(box.path(path));
});

productTest("widget state and NaN survive, a widget has a text form, and NaN is never written", async (box) => {
  const widgets = {
    "application/vnd.jupyter.widget-state+json": { abc: { model_name: "HBoxModel", state: { v: "@" } } },
  };
  const before = JSON.stringify(notebook([code("1")], { minor: 0, metadata: { widgets } }), null, 2).replace(
    '"@"',
    "NaN",
  );
  const { path, agent } = await opened(box, before);
  assert.match(await agent.run(path, "import ipywidgets; ipywidgets.IntSlider(3)"), /IntSlider\(value=3\)/);
  await agent.run(path, 'display({"application/json": {"n": float("nan"), "f": 1.0, "i": 2**63 - 1}}, raw=True)');
  const after = box.text(path);
  assert.ok(after.endsWith(before.slice(before.indexOf('\n  ],\n  "metadata"'))));
  assert.equal(after.match(/NaN/g).length, 1);
  assert.match(after, /"f": 1\.0,\s+"i": 9223372036854775807,\s+"n": "nan"/);
});

productTest("a file that another program is saving in place is not taken for an empty notebook", async (box) => {
  const { path, agent } = await opened(box, notebook([code("a")]));
  const writer = Deno.openSync(box.path(path), { write: true, truncate: true });
  const editing = agent.edit(path, { op: "insert", source: "agent" });
  // However long the host takes to get to the file, it finds it just touched.
  const touching = setInterval(() => writer.utimeSync(new Date(), new Date()), 10);
  await agent.call("list_notebooks");
  clearInterval(touching);
  writer.writeSync(new TextEncoder().encode(JSON.stringify(notebook([code("a"), code("person")]))));
  writer.close();
  await editing;
  assert.deepEqual(box.sources(path), ["a", "person", "agent"]);
});

productTest("a read waits for a program that holds the lock, however long its save stalls", async (box) => {
  const { path, agent } = await opened(box, notebook([code("a")]));
  const bytes = new TextEncoder().encode(JSON.stringify(notebook([code("person")])));
  const writer = Deno.openSync(box.path(path), { write: true, truncate: true });
  writer.lockSync(true);
  writer.writeSync(bytes.subarray(0, 40));
  await until(() => Date.now() - writer.statSync().mtime > AT_REST_MS);
  const reading = agent.call("read_notebook", { path });
  await agent.call("list_notebooks");
  writer.writeSync(bytes.subarray(40));
  writer.close();
  assert.match(await reading, /^person$/m);
});

productTest("only being shown a cell's text counts as having seen someone's change to it", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: "1" }];
  const saved = (line) => notebook([code(`first\n${line}`, { outputs }), code(line)]);
  const { path, agent, refused } = await opened(box, saved("old"));
  const update = (cellId) => ({ op: "update", cellId, source: "mine" });
  box.write(path, saved("new"));
  await agent.edit(path, { op: "clear_outputs" });
  assert.match(await agent.call("open_notebook", { path }), /read before you edit: c0\./);
  await refused("revision_conflict", update("c0"));
  await agent.edit(path, update("c0"), update("c1"));

  const stranger = await box.agent();
  await stranger.edit(path, { op: "set_tags", cellId: "c0", tags: ["t"] });
  await stranger.refused("revision_conflict", "edit_notebook", { path, operations: [update("c0")] });
});
