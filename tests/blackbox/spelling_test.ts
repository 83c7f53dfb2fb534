/** Names that Windows or macOS take for one. On Linux they are two, and the outcome is the same. */
import assert from "node:assert/strict";
import { notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";

productTest("a notebook, a file and a folder can be renamed to another spelling", async (box) => {
  const names = (folder = ".") => Array.from(Deno.readDirSync(box.path(folder)), ({ name }) => name).sort();
  const [agent, service] = [await box.agent(), await Service.start(box)];
  await agent.run(box.write("été.ipynb", notebook([])), "x = 42");
  await agent.call("manage_notebook", { path: "été.ipynb", action: "rename", to: "Été.ipynb" });
  assert.deepEqual(names(), ["Été.ipynb"]);
  assert.match(await agent.call("run_code", { path: "Été.ipynb", code: "x" }), /^42$/m);
  await agent.call("notebook_history", { path: "Été.ipynb", entry: 2, restore: true });
  assert.deepEqual(names(), ["été.ipynb"]);

  await service.api("move_file", { path: box.write("data/a.csv", "1"), to: "data/A.csv" });
  await service.api("manage_folder", { path: "data", action: "rename", to: "Data" });
  assert.deepEqual([names(), names("Data")], [["Data", "été.ipynb"], ["A.csv"]]);
});
