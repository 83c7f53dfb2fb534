/** Replies that spare their reader a call, by saying what it would have had to ask next. */
import assert from "node:assert/strict";
import { agentTest, idsIn, productTest } from "../support/product.ts";

agentTest("a call on a renamed notebook's old path is given the new one", async ({ box, agent, path }) => {
  await agent.run(path, "x = 1");
  const other = await box.agent({ name: "other" });
  await other.call("manage_notebook", { path, action: "rename", to: "b.ipynb" });
  await other.call("manage_notebook", { path: "b.ipynb", action: "rename", to: "c.ipynb" });
  const calls = {
    open_notebook: {},
    read_notebook: {},
    run_code: { code: "x" },
    edit_notebook: { operations: [{ op: "insert", source: "" }] },
    execute_cells: { all: true },
    inspect_variables: {},
    wait_for_run: {},
    interrupt_kernel: {},
    notebook_history: {},
    export_notebook: {},
    manage_notebook: { action: "delete" },
  };
  for (const [name, args] of Object.entries(calls)) {
    assert.match(await agent.refused("not_found", name, { path, ...args }), /"n.ipynb" has been renamed to "c.ipynb"/);
  }

  await agent.call("open_notebook", { path, create: true });
  assert.match(await agent.refused("not_found", "read_notebook", { path, cellIds: ["z"] }), /No cell has the id/);
  await other.call("manage_notebook", { path: "c.ipynb", action: "delete" });
  assert.match(await agent.refused("not_found", "open_notebook", { path: "b.ipynb" }), /There is no notebook/);

  box.write("inner/d.ipynb", box.text(path));
  const inner = await box.agent({ root: box.path("inner") });
  await other.call("manage_notebook", { path: "inner/d.ipynb", action: "rename", to: "private.ipynb" });
  assert.match(await inner.refused("not_found", "open_notebook", { path: "d.ipynb" }), /There is no notebook/);
});

agentTest(
  "no_match quotes a short cell, and a pin or export says when its outputs are out of date",
  async ({ agent, path }) => {
    const [first, second, long] = idsIn(await agent.run(path, "x = 1", "x + 1", `# ${"long ".repeat(500)}`));
    const miss = (cellId) =>
      agent.refused("no_match", "edit_notebook", {
        path,
        operations: [{ op: "replace", cellId, oldText: "x=1", newText: "" }],
      });
    assert.match(await miss(first), /:\nx = 1$/);
    assert.match(await miss(long), /from read_notebook, or use update\.$/);

    const pin = (cellId) => agent.call("canvas_add_note", { notebook: path, cellId });
    assert.doesNotMatch(await pin(second), /out of date/);
    const exported = (format) => agent.call("export_notebook", { path, format, overwrite: true });
    assert.doesNotMatch(await exported("markdown"), /out of date/);
    await agent.edit(path, { op: "update", cellId: first, source: "x = 2" });
    assert.match(await exported("markdown"), /outputs of 1 cell in it are out of date.*"stale":true/);
    assert.doesNotMatch(await exported("script"), /out of date/);
    assert.match(await pin(first), /out of date \(edited since it ran\)/);
    const stale = await pin(second);
    assert.match(stale, /out of date \(stale\)/);
    const [, canvasVersion] = /canvasVersion=(\w{12})\./.exec(stale);
    await agent.call("noteboard_layout", { action: "rearrange", canvasVersion });
  },
);

productTest("the command line helps with one command, and words mistakes for a person", async (box) => {
  const { stdout } = await box.cli("run", "--help");
  assert.match(stdout, /^Usage:\n {2}notebench run NB[^]*--allow-errors[^]*--root DIR/);
  assert.doesNotMatch(stdout, /notebench (?:serve|verify)/);
  assert.match((await box.cli("--help")).stdout, /notebench serve[^]*notebench verify/);
  const mistyped = await box.cli("verfy", "a.ipynb");
  assert.equal(mistyped.code, 2);
  assert.match(mistyped.stderr, /There is no command, folder or notebook "verfy"/);
  for (const command of ["run", "export"]) {
    assert.match((await box.cli(command, "a.ipynb")).stderr, /not_found: There is no notebook .*a\.ipynb\. Check/);
  }
});
