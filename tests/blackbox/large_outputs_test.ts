import assert from "node:assert/strict";
import { assertValid, code, notebook } from "../support/notebooks.ts";
import { agentTest, idsIn, productTest } from "../support/product.ts";

agentTest("long outputs come back byte for byte, after a rename and a restart", async ({ box, agent, path }) => {
  const [cellId] = idsIn(await agent.run(path, "for n in range(30_000): print(n, 'é')"));
  const printed = box.text(path);
  assert.deepEqual(box.cells(path)[0].outputs[0].text, Array.from({ length: 30_000 }, (_, n) => `${n} é\n`));
  await assertValid(box.path(path));
  await agent.edit(path, { op: "clear_outputs" });
  await agent.call("notebook_history", { path, restore: true });
  await agent.edit(path, { op: "delete", cellId });
  await agent.call("manage_notebook", { path, action: "rename", to: "m.ipynb" });
  await box.killHost();

  const history = (args) => agent.call("notebook_history", { path: "m.ipynb", ...args });
  for (const entry of [2, 4]) assert.match(await history({ entry }), /\n-0 é\n[^]*omitted[^]*\n-29999 é/);
  await history({ entry: 4, restore: true });
  assert.equal(box.text("m.ipynb"), printed);
  // The run's entry knows its outputs as the kernel sent them, and these were read from a file.
  await history({ entry: 1, restore: true });
  assert.deepEqual(box.cells("m.ipynb"), []);
});

productTest("the copy of an open notebook has its file's present bytes, whatever they are", async (box) => {
  const agent = await box.agent();
  const version3 = { metadata: {}, nbformat: 3, worksheets: [{ cells: [{ cell_type: "code", input: "1" }] }] };
  const contents = [
    notebook([code("1")]),
    `\ufeff ${JSON.stringify(notebook([code("2")]))}`,
    version3,
    " ",
    "not JSON",
  ];
  await agent.call("open_notebook", { path: box.write("n.ipynb", contents[0]) });
  for (const [at, content] of contents.entries()) {
    await agent.call("manage_notebook", { path: box.write("n.ipynb", content), action: "copy", to: `${at}.ipynb` });
    assert.deepEqual(Deno.readFileSync(box.path(`${at}.ipynb`)), Deno.readFileSync(box.path("n.ipynb")));
  }
});
