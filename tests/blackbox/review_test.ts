import assert from "node:assert/strict";
import * as fc from "fast-check";
import { assertValid, code, markdown, notebook } from "../support/notebooks.ts";
import { idsIn, productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";

const path = "n.ipynb";
const AS_PERSON = { "x-notebench-client": "page" };
const named = (changes) => changes.map(({ cellId, version }) => ({ cellId, version }));

async function begin(box, cells, options) {
  box.write(path, notebook(cells, options));
  const [agent, service] = await Promise.all([box.agent(), Service.start(box)]);
  await agent.call("read_notebook", { path });
  const review = async (verdicts = {}) => (await service.api("review_changes", { path, ...verdicts })).changes;
  const type = async (cellId, source) => {
    await service.api("read_notebook", { path }, AS_PERSON);
    await service.api("edit_cells", { path, operations: [{ op: "update", cellId, source }] }, AS_PERSON);
  };
  return { agent, service, review, type };
}

productTest("a review has the agent's changes alone, and its undo leaves what the person wrote since", async (box) => {
  const { agent, service, review, type } = await begin(box, [code("a = 1\nb = 2\nc = 3"), code("print('old')")]);
  await agent.call("execute_cells", { path, cellIds: ["c1"] });
  assert.deepEqual(await review({ keep: named(await review()) }), []);

  await agent.edit(path, { op: "update", cellId: "c0", source: "a = 10\nb = 2\nc = 30" });
  await type("c0", "a = 10\nmine = 0\nb = 2\nc = 31");
  const operations = [{ op: "update", cellId: "c1", source: "print('new')" }];
  await agent.call("edit_notebook", { path, operations, run: true });
  const [first, second] = await review();
  assert.deepEqual(first.source.split("\n").filter((line) => /^[-+]/.test(line)), ["-a = 1", "+a = 10"]);
  assert.deepEqual([second.by, second.outputs], [["test-agent"], "@@ line 1 @@\n-old\n+new"]);

  await agent.edit(path, { op: "set_tags", cellId: "c1", tags: ["unseen"] });
  assert.equal(await service.status("api/review_changes", { path, keep: named([second]) }), 409);
  assert.deepEqual(await review({ undo: named(await review()) }), []);
  assert.deepEqual(box.sources(path), ["a = 1\nmine = 0\nb = 2\nc = 31", "print('old')"]);
  assert.deepEqual([box.cells(path)[1].outputs[0].text, box.cells(path)[1].metadata], [["old\n"], {}]);

  // Both entries' new outputs have been replaced since.
  assert.match(await agent.call("notebook_history", { path, entry: 1 }), /@@ outputs @@\n\+old$/m);
  assert.match(await agent.call("notebook_history", { path, entry: 4 }), /@@ outputs @@\n-old\n\+new$/m);
});

productTest("undoing all of any edits gives the cells back, at once or one by one", async (box) => {
  const cells = [code("a\nb"), markdown("# c"), code("d"), code("e", { metadata: { tags: ["t"] } }), code("f")];
  const { agent, review } = await begin(box, cells);
  const original = box.cells(path);
  const edit = fc.tuple(fc.constantFrom("insert", "update", "move", "delete", "set_type"), fc.nat(20), fc.nat(20));
  const rounds = [...await fc.sample(fc.array(edit, { minLength: 2, maxLength: 4 }), { seed: 18, numRuns: 16 })];
  for (const [round, edits] of rounds.entries()) {
    await agent.call("read_notebook", { path });
    for (const [op, which, where] of edits) {
      const now = box.cells(path);
      const [cellId, index, source] = [now[which % now.length].id, where % now.length, `x = ${where}`];
      const fields = { insert: { source, index }, update: { cellId, source }, move: { cellId, index } }[op];
      await agent.edit(path, { op, ...fields ?? { cellId, ...op === "set_type" && { type: "raw" } } });
    }
    for (let left = await review(); left.length > 0;) {
      const { length } = left;
      left = await review({ undo: named(left.slice(-(round % 2))) });
      assert.ok(left.length < length, JSON.stringify(edits));
    }
    assert.deepEqual(box.cells(path), original, JSON.stringify(edits));
  }
  await assertValid(box.path(path));
});

productTest("a review outlasts the host and a rename, in a file without cell ids too", async (box) => {
  const { agent, service, review } = await begin(box, [code("a"), code("b"), code("c")], { minor: 4 });
  const [a, b, c] = idsIn(await agent.call("read_notebook", { path }));
  await agent.edit(
    path,
    { op: "update", cellId: a, source: "A" },
    { op: "update", cellId: b, source: "B" },
    { op: "delete", cellId: c },
  );
  await review({ keep: named((await review()).slice(0, 1)) });
  await agent.call("manage_notebook", { path, action: "rename", to: "m.ipynb" });
  await service.stop();
  await box.killHost();
  const later = await Service.start(box);
  const { changes } = await later.api("review_changes", { path: "m.ipynb" });
  assert.deepEqual(changes.map(({ source }) => source), ["@@ line 1 @@\n-b\n+B", "-c"]);
  await later.api("review_changes", { path: "m.ipynb", undo: named(changes) });
  assert.deepEqual(box.sources("m.ipynb"), ["A", "b", "c"]);
});

productTest("a cell that is still printing can be kept, but not undone", async (box) => {
  const { agent, service, review } = await begin(box, []);
  await agent.start(path, "import time\nwhile True: print('started', flush=True); time.sleep(0.05)");
  const seen = named(await review());
  const { length } = box.shown(path, 0);
  await until(() => box.shown(path, 0).length > length);
  const refusal = await service.post("api/review_changes", { path, undo: seen });
  assert.match(await refusal.text(), /still going/);
  assert.ok((await review({ keep: seen })).every(({ only }) => only !== "inserted"));
});
