import assert from "node:assert/strict";
import { join } from "node:path";
import { assertMode, assertPrivate } from "../support/modes.ts";
import { code, gate, markdown, notebook } from "../support/notebooks.ts";
import { agentTest, idsIn, productTest, until } from "../support/product.ts";

const undo = (agent, path, entry) => agent.call("notebook_history", { path, entry, restore: true });
const result = { output_type: "stream", name: "stdout", text: ["kept\n"] };

function folderSize(folder) {
  return [...Deno.readDirSync(folder)].reduce(
    (sum, { name, isDirectory }) =>
      sum + (isDirectory ? folderSize(join(folder, name)) : Deno.statSync(join(folder, name)).size),
    0,
  );
}

agentTest(
  "undo brings back a deleted cell whole, and a move or a failed batch loses nothing",
  async ({ box, agent, path }) => {
    const [first, cellId] = idsIn(await agent.run(path, "1", "print('out')", "3"));
    await agent.edit(path, { op: "set_tags", cellId, tags: ["keep"] });
    const before = box.text(path);
    const cell = box.cells(path)[1];
    await agent.edit(path, { op: "delete", cellId });
    await undo(agent, path);
    assert.equal(box.text(path), before);

    const operations = [{ op: "delete", cellId: first }, { op: "insert", source: "x" }, {
      op: "delete",
      cellId: "gone",
    }];
    assert.match(await agent.refused("not_found", "edit_notebook", { path, operations }), /Operation 3 of 3/);
    assert.match(await agent.call("open_notebook", { path, create: true }), /already exists/);
    assert.equal(box.text(path), before);
    await agent.edit(path, { op: "move", cellId, before: first });
    assert.deepEqual(box.cells(path)[0], cell);
  },
);

for (const minor of [5, 2]) {
  productTest(`history says who changed what, and undoes it after a restart, in nbformat 4.${minor}`, async (box) => {
    const cells = [code("a = 1", { execution_count: 1, outputs: [result] }), markdown("text"), code("c = 1")];
    const path = box.write("n.ipynb", notebook(cells, { minor }));
    const before = box.text(path);
    const writer = await box.agent({ name: "writer" });
    const [a, b, c] = idsIn(await writer.call("open_notebook", { path }));
    await writer.edit(path, { op: "update", cellId: a, source: "a = 2" });
    await writer.edit(path, { op: "clear_outputs" });
    await writer.edit(path, { op: "delete", cellId: b }, { op: "move", cellId: c, index: 0 }, {
      op: "insert",
      source: "new",
    });
    await box.killHost();

    const agent = await box.agent();
    assert.match(
      await agent.call("notebook_history", { path }),
      /^entry=3 .* writer: edit.*deleted[^]*entry=1 .*source/,
    );
    assert.match(await agent.call("notebook_history", { path, entry: 1 }), /\n-a = 1\n\+a = 2/);
    assert.match(await agent.call("notebook_history", { path, entry: 2 }), /@@ outputs @@\n-kept/);
    for (const entry of [3, 2, 1]) assert.match(await undo(agent, path), new RegExp(`^Undid entry ${entry}`));
    assert.equal(box.text(path), before);
    await agent.refused("not_found", "notebook_history", { path, restore: true });
    await undo(agent, path, 6);
    assert.equal(box.sources(path)[0], "a = 2");
  });
}

productTest("undo keeps unrelated later edits, and refuses when the same cell has changed", async (box) => {
  const path = box.write("n.ipynb", notebook([code("a"), code("b")]));
  const agent = await box.agent();
  await agent.call("open_notebook", { path });
  await agent.edit(path, { op: "update", cellId: "c0", source: "a2" });
  await agent.edit(path, { op: "update", cellId: "c1", source: "b2" }, { op: "insert", source: "top", index: 0 });
  await undo(agent, path, 1);
  assert.deepEqual(box.sources(path), ["top", "a", "b2"]);
  await agent.refused("revision_conflict", "notebook_history", { path, entry: 1, restore: true });

  box.write(path, box.text(path).replace('"b2"', '"b3"'));
  assert.match(
    await agent.refused("revision_conflict", "notebook_history", { path, restore: true }),
    /entry 2: cell c1/,
  );
  assert.deepEqual(box.sources(path), ["top", "a", "b3"]);
  assert.match(await agent.call("notebook_history", { path, entry: 4 }), /another program[^]*-b2\n\+b3/);
});

productTest("outputs that a run overwrote come back, unless they were overwritten again", async (box) => {
  const source = `${gate()}print("second")`;
  const path = box.write("n.ipynb", notebook([code(source, { execution_count: 7, outputs: [result] })]));
  const before = box.text(path);
  const agent = await box.agent();
  const running = agent.call("execute_cells", { path, all: true });
  await until(() => box.shown(path, 0) === "started\n");
  box.write("go", "");
  await running;
  Deno.removeSync(box.path("go"));
  assert.equal((await agent.json("notebook_history", { path })).entries.length, 1, "Two saves make one entry");
  assert.equal((await box.cli("run", path, "--timeout", "0.3")).code, 1);
  await agent.refused("revision_conflict", "notebook_history", { path, entry: 1, restore: true });
  await undo(agent, path, 2);
  await undo(agent, path, 1);
  assert.equal(box.text(path), before);
});

productTest("history grows with the change, not the notebook", async (box) => {
  const big = code(`rate = 0\n${"filler = 1\n".repeat(50_000)}`, { outputs: [{ ...result, text: "x".repeat(5e6) }] });
  const path = box.write("n.ipynb", notebook([big]));
  const agent = await box.agent();
  for (let step = 0; step < 20; step++) {
    await agent.edit(path, { op: "replace", cellId: "c0", oldText: `rate = ${step}`, newText: `rate = ${step + 1}` });
  }
  assert.ok(folderSize(join(box.home, "history")) < 20_000);
  assertPrivate(join(box.home, "history"));
});

agentTest(
  "notebooks are renamed, copied and deleted without overwriting, and come back",
  async ({ box, agent, path }) => {
    await agent.run(path, "x = 1");
    Deno.chmodSync(box.path(path), 0o600);
    const before = box.text(path);
    const manage = (path, action, to) => agent.call("manage_notebook", { path, action, to });
    box.write("taken.ipynb", "mine");
    for (const action of ["copy", "rename"]) {
      await agent.refused("already_exists", "manage_notebook", { path, action, to: "taken.ipynb" });
      await agent.refused("outside_root", "manage_notebook", { path, action, to: "../out.ipynb" });
    }
    assert.equal(box.text("taken.ipynb"), "mine");
    await manage(path, "copy", "deep/copy.ipynb");
    assert.equal(box.text("deep/copy.ipynb"), before);

    await manage(path, "rename", "m.ipynb");
    assert.match(await agent.call("run_code", { path: "m.ipynb", code: "x" }), /^1$/m);
    await agent.refused("not_found", "open_notebook", { path });
    await undo(agent, "m.ipynb");
    assert.match(await manage(path, "rename", "deep/m.ipynb"), /kernel was shut down/);
    assert.match(await agent.call("notebook_history", { path: "deep/m.ipynb" }), /entry=1 .*edit and run/);

    await manage("deep/m.ipynb", "delete");
    assert.throws(() => box.text("deep/m.ipynb"), Deno.errors.NotFound);
    await box.killHost();
    await undo(await box.agent(), "deep/m.ipynb");
    assert.equal(box.text("deep/m.ipynb"), before);
    assertMode(box.path("deep/m.ipynb"), 0o600);
  },
);

agentTest("a deleted notebook does not come back over a new one of its name", async ({ box, agent, path }) => {
  await agent.call("manage_notebook", { path, action: "delete" });
  box.write(path, notebook([code("newer")]));
  await agent.refused("already_exists", "notebook_history", { path, restore: true });
  assert.deepEqual(box.sources(path), ["newer"]);
  await agent.call("manage_notebook", { path, action: "rename", to: "newer.ipynb" });
  await undo(agent, path);
  assert.deepEqual([box.sources(path), box.sources("newer.ipynb")], [[], ["newer"]]);
});

productTest("a run cannot be undone until it has ended, and two undos at once go two steps back", async (box) => {
  const path = box.write("n.ipynb", notebook([code("print('started')\nwhile True: pass", { outputs: [result] })]));
  const before = box.text(path);
  const agent = await box.agent();
  await agent.edit(path, { op: "insert", source: "more" });
  await agent.call("execute_cells", { path, cellIds: ["c0"], timeoutSeconds: 0 });
  await until(() => box.shown(path, 0) === "started\n");
  assert.match(await agent.refused("revision_conflict", "notebook_history", { path, restore: true }), /still going/);
  await agent.call("interrupt_kernel", { path });
  await Promise.all([undo(agent, path), undo(agent, path)]);
  assert.equal(box.text(path), before);
});

productTest("an edit can be undone after another program has given the cells ids", async (box) => {
  const path = box.write("n.ipynb", notebook([code("a")], { minor: 4 }));
  const agent = await box.agent();
  await agent.edit(path, { op: "update", cellId: idsIn(await agent.call("open_notebook", { path }))[0], source: "b" });
  box.write(path, notebook([code("b")]));
  await undo(agent, path);
  assert.deepEqual(box.cells(path), [code("a", { id: "c0" })]);
});

agentTest("a client sees no history from before the notebook came into its root", async ({ box, agent, path }) => {
  await agent.edit(path, {
    op: "delete",
    cellId: idsIn(await agent.edit(path, { op: "insert", source: "secret" }))[0],
  });
  await agent.call("manage_notebook", { path, action: "rename", to: "sub/n.ipynb" });
  const inner = await box.agent({ root: box.path("sub") });
  assert.deepEqual((await inner.json("notebook_history", { path })).entries, []);
  await inner.refused("not_found", "notebook_history", { path, entry: 1 });
  assert.equal((await agent.json("notebook_history", { path: "sub/n.ipynb" })).entries.length, 3);
});

agentTest(
  "a run whose output keeps the spelling of its numbers is undone like any other",
  async ({ box, agent, path }) => {
    const source = 'display({"application/json": {"scale": [[0.0, "a"], [1.0, "b"]], "n": 2**63}}, raw=True)';
    await agent.edit(path, { op: "insert", source });
    const before = box.text(path);
    for (const _ of [1, 2]) await agent.call("execute_cells", { path, all: true });
    await box.killHost();
    for (const entry of [3, 2]) assert.match(await undo(agent, path), new RegExp(`Undid entry ${entry} \\(run`));
    assert.equal(box.text(path), before);
  },
);

agentTest(
  "a change that history cannot take is saved, and the reply says that it cannot be undone",
  async ({ box, agent, path }) => {
    Deno.writeTextFileSync(join(box.home, "history"), "in the way");
    assert.match(await agent.edit(path, { op: "insert", source: "1" }), /cannot be undone/);
    assert.match(await agent.call("execute_cells", { path, all: true }), /cannot be undone/);
    assert.equal(box.shown(path, 0), "1");
    Deno.removeSync(join(box.home, "history"));
  },
);
