import assert from "node:assert/strict";
import { assertValid, code, markdown, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";

productTest("import brings an export back, by command and by tool, and overwrites nothing", async (box) => {
  const path = box.write("n.ipynb", notebook([markdown("# Title"), code("%time x = 6\n"), code("x * 7")]));
  assert.equal((await box.cli("export", path, "--format", "script", "--output", "new/")).code, 0);
  assert.match((await box.cli("import", "new/n.py")).stdout, /^Made .*new.n\.ipynb, with 3 cells\.$/m);
  assert.deepEqual(box.sources("new/n.ipynb"), box.sources(path));
  await assertValid(box.path("new/n.ipynb"));
  assert.match((await box.cli("import", "new/n.py", "--output", path)).stderr, /already_exists/);
  assert.match((await box.cli("import", box.write("latin.py", new Uint8Array([35, 233])))).stderr, /not UTF-8/);

  const agent = await box.agent();
  const importing = { path: "new/n.py", action: "import" };
  await agent.refused("already_exists", "manage_notebook", importing);
  await agent.refused("outside_root", "manage_notebook", { ...importing, to: "../b.ipynb" });
  await agent.refused("not_found", "manage_notebook", { ...importing, path: "absent.py" });
  assert.equal(await agent.call("manage_notebook", { ...importing, to: "b.ipynb" }), "Made b.ipynb, with 3 cells.");
  assert.match(await agent.call("execute_cells", { path: "b.ipynb", all: true }), /^42$/m);
});
