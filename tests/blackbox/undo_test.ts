/** Undo is there when it is needed. */
import assert from "node:assert/strict";
import { assertValid, code, gate, notebook, printed } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";

const path = "n.ipynb";
const undo = (agent, entry, cellIds) => agent.call("notebook_history", { path, entry, cellIds, restore: true });

async function opened(box, cells) {
  box.write(path, notebook(cells));
  const agent = await box.agent();
  await agent.call("read_notebook", { path });
  return agent;
}

productTest("a source comes back after runs, tags and other cells' edits, with the outputs it made", async (box) => {
  const agent = await opened(box, [code("print('old')", printed("old\n")), code("b = 1"), code("c = 1")]);
  const operations = [
    { op: "update", cellId: "c0", source: "import time; print(time.time_ns())" },
    { op: "insert", source: "print('added')" },
  ];
  await agent.call("edit_notebook", { path, operations, run: true });
  await agent.call("execute_cells", { path, all: true });
  await agent.edit(path, { op: "update", cellId: "c1", source: "b = 2" });
  await agent.edit(path, { op: "set_tags", cellId: "c0", tags: ["mine"] });
  const later = box.text(path);

  assert.doesNotMatch(await undo(agent, 1), /Not brought back/);
  assert.deepEqual(box.sources(path), ["print('old')", "b = 2", "c = 1"]);
  assert.deepEqual([box.shown(path, 0), box.cells(path)[0].metadata.tags], ["old\n", ["mine"]]);
  await undo(agent, 5);
  assert.equal(box.text(path), later);
});

productTest("a run's undo passes over newer outputs, but not over a newer run count", async (box) => {
  const sources = ["print('same')", "import time; print(time.time_ns())"];
  const agent = await opened(box, sources.map((source) => code(source, printed("first\n"))));
  await agent.call("run_code", { path, code: "1" });
  await agent.call("execute_cells", { path, cellIds: ["c1", "c0"] });
  await agent.call("execute_cells", { path, all: true });
  const newer = box.shown(path, 1);
  assert.match(await undo(agent, 1), /Not brought back: the outputs of cell c1 changed since/);
  assert.deepEqual([box.shown(path, 0), box.shown(path, 1)], ["first\n", newer]);
});

productTest("when one of an entry's sources has changed, the others still come back", async (box) => {
  const agent = await opened(box, [code("a"), code("b"), code("c", printed("out\n"))]);
  await agent.edit(path, { op: "update", cellId: "c0", source: "a2" }, { op: "delete", cellId: "c1" });
  await agent.edit(path, { op: "update", cellId: "c0", source: "a3" });
  const input = { path, entry: 1, restore: true };
  assert.match(await agent.refused("revision_conflict", "notebook_history", input), /cell c0.*cellIds/);
  await agent.refused("not_found", "notebook_history", { ...input, cellIds: ["c2"] });
  assert.match(await undo(agent, 1, ["c1"]), /^Undid part of entry 1/);
  assert.deepEqual(box.sources(path), ["a3", "b", "c"]);
  await undo(agent, 2);
  await undo(agent, 1);
  assert.deepEqual(box.sources(path), ["a", "b", "c"]);
});

productTest("a change of type is undone to a valid cell, whatever was done to it since", async (box) => {
  const agent = await opened(box, [code("1", printed("out\n")), { cell_type: "markdown", metadata: {}, source: "2" }]);
  await agent.edit(path, { op: "set_type", cellId: "c0", type: "markdown" });
  await agent.edit(path, { op: "set_type", cellId: "c1", type: "code" });
  await agent.call("execute_cells", { path, all: true });
  for (const cellId of ["c0", "c1"]) await agent.edit(path, { op: "set_tags", cellId, tags: ["t"] });
  for (const entry of [1, 2]) await undo(agent, entry);
  assert.deepEqual([box.shown(path, 0), box.cells(path)[1].cell_type], ["out\n", "markdown"]);
  await assertValid(box.path(path));
});

productTest("large outputs push out neither a source nor a part of a run that is going", async (box) => {
  const heavy = (digit) => printed(`${digit % 10}`.repeat(3e6));
  const cells = [code("doomed = 1", heavy(0)), code("1", printed("one\n")), code(gate(), printed("two\n")), code("x")];
  const agent = await opened(box, cells);
  await agent.edit(path, { op: "delete", cellId: "c0" });
  await agent.call("execute_cells", { path, cellIds: ["c1", "c2"], timeoutSeconds: 0 });
  await until(() => box.shown(path, 1) === "started\n");
  for (let round = 1; round <= 18; round++) {
    box.write(path, { ...notebook([]), cells: box.cells(path).with(2, { id: "c3", ...code("x", heavy(round)) }) });
    await agent.call("open_notebook", { path });
  }
  box.write("go", "");
  await agent.call("wait_for_run", { path });
  await agent.refused("not_found", "notebook_history", { path, entry: 4 });

  assert.doesNotMatch(await undo(agent, 2), /Not brought back/);
  assert.match(await undo(agent, 1), /Not brought back: history no longer has the outputs of cell c0/);
  assert.deepEqual(box.cells(path)[0], { id: "c0", ...code("doomed = 1") });
  assert.deepEqual([box.shown(path, 1), box.shown(path, 2)], ["one\n", "two\n"]);
});
