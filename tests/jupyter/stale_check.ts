import assert from "node:assert/strict";
import { join } from "node:path";
import { code, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { Tab, waitFor } from "./kernel_bystanders.ts";
import { Jupyter } from "./rig.ts";

productTest("what a person runs on a shared kernel counts as a change, or as a run of its cell", async (box) => {
  const jupyter = await Jupyter.start();
  box.cleanUps.push(() => jupyter.stop());
  const cells = ["x = [input]", "y = len(x)", "z = 0"].map((source) => code(source));
  Deno.writeTextFileSync(join(jupyter.root, "n.ipynb"), JSON.stringify(notebook(cells)));
  using tab = await Tab.open(jupyter, "n.ipynb");
  const agent = await box.agent();
  await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  box.cleanUps.push(() => agent.call("disconnect_server", { server: "lab" }));
  const path = "lab://n.ipynb";
  const become = (...states) =>
    until(
      async () => (await agent.json("open_notebook", { path })).cells.every(({ state }, at) => state === states[at]),
      states.join(),
    );
  await agent.call("execute_cells", { path, all: true });

  await tab.run("x.append(2)");
  await become("stale", "stale", "fresh");
  await tab.run("x = [input]");
  await become("fresh", "stale", "fresh");
  assert.match(await agent.call("execute_cells", { path, stale: true }), /^Ran 1 cell[^]*id=c1/);

  const theirs = await tab.start(waitFor("go"));
  assert.match(await agent.edit(path, { op: "update", cellId: "c0", source: "x = []" }), /^Now stale: cell \[1\]/m);
  Deno.writeTextFileSync(join(jupyter.root, "go"), "");
  await theirs.reply();
  await become("edited since it ran", "stale", "fresh");
});
