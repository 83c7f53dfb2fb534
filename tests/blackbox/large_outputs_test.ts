import assert from "node:assert/strict";
import { assertValid } from "../support/notebooks.ts";
import { agentTest, idsIn } from "../support/product.ts";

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
