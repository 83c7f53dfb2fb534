import assert from "node:assert/strict";
import { join } from "node:path";
import { notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";

productTest("delete_file removes a plain file or a link, and nothing else", async (box) => {
  for (const name of ["data/a.csv", "data/b.csv", "../outside.csv", ".noteboard/notes/n.md"]) box.write(name, "1");
  box.write("data/n.ipynb", notebook([]));
  Deno.symlinkSync("b.csv", box.path("data/link.csv"));
  Deno.symlinkSync(".", box.path("data/folder"));
  const service = await Service.start(box);
  for (const path of ["data/a.csv", "data/link.csv/.", "data/folder"]) await service.api("delete_file", { path });
  const refusals = {
    "data": "invalid_arguments",
    "data/n.ipynb": "invalid_arguments",
    "data/n.ipynb/": "invalid_arguments",
    ".noteboard/notes/n.md": "invalid_arguments",
    "data/a.csv": "not_found",
    "../outside.csv": "outside_root",
  };
  for (const [path, code] of Object.entries(refusals)) {
    assert.match(await (await service.post("api/delete_file", { path })).text(), new RegExp(code), path);
  }
  assert.deepEqual([...Deno.readDirSync(box.path("data"))].map(({ name }) => name).sort(), ["b.csv", "n.ipynb"]);
  assert.equal(Deno.readTextFileSync(join(box.folder, "outside.csv")), "1");
  assert.deepEqual(await service.api("export_path", { path: "data/n.ipynb", format: "script" }), {
    output: "data/n.py",
  });
});
