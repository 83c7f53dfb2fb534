/** What the black-box suite tests together with symbolic links or modes, and so leaves out under Wine. */
import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { agentTest, productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";

productTest("a text file is saved, moved, deleted and brought back", async (box) => {
  const [service, path] = [await Service.start(box), "data/销售.csv"];
  const { version } = await service.api("read_text", { path: box.write("a.csv", "one\r\n") });
  await service.api("save_text", { path: "a.csv", text: "two\r\n", version });
  assert.equal(await service.status("api/save_text", { path: "a.csv", text: "blind", version }), 409);
  await service.api("move_file", { path: "a.csv", to: path });
  await service.api("delete_file", { path });
  assert.throws(() => box.text(path), Deno.errors.NotFound);
  await service.api("notebook_history", { path, restore: true });
  assert.equal(box.text(path), "two\r\n");
});

agentTest("paths stay inside the root, however Windows spells them", async ({ box, agent }) => {
  const outside = box.path(box.write("../root-sibling/n.ipynb", notebook([code("secret")])));
  const spellings = [outside, outside.toUpperCase(), outside.slice("C:".length), `\\\\?\\${outside}`];
  for (const path of [...spellings, "..\\root-sibling\\n.ipynb", "sub/..\\../root-sibling/n.ipynb"]) {
    await agent.refused("outside_root", "open_notebook", { path });
  }
});

productTest("a read-only token gets no hidden file, however Windows spells its name", async (box) => {
  for (const name of ["a.csv", ".env", "sub/.git/config"]) box.write(name, "secret\n");
  const service = await Service.start(box, ["--port", "0", "--read-only", "--share-files"]);
  assert.equal(await service.status("api/read_text", { path: "a.csv" }), 200);
  for (const path of [".env", ".ENV", "sub\\.git\\config", "sub/.git/config"]) {
    assert.equal(await service.status("api/read_text", { path }), 403, path);
  }
});
