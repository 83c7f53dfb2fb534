import assert from "node:assert/strict";
import { join } from "node:path";
import { Installed, succeed, task } from "../packaging/installed.ts";
import { PROJECT } from "../support/paths.ts";
import { productTest } from "../support/product.ts";

productTest("install builds a notebench that works, and replaces it under its running host", async (box) => {
  const root = join(box.folder, "Program Files (é)");
  const install = () => succeed(task("install", "--root", root), { cwd: PROJECT });
  assert.match(await install(), /with a copy of Deno[^]*notebench\.cmd/);
  const installed = new Installed(box, [join(root, "bin", "notebench.cmd")]);
  await installed.doMainJob();
  assert.match(await install(), /keeps its kernels/);
  const agent = await installed.agent();
  assert.match(await agent.call("run_code", { path: "n.ipynb", code: "x" }), /over stdio/);
  await agent.close();
  await installed.cli("stop");
});
