import assert from "node:assert/strict";
import { join } from "node:path";
import { sweepHistory } from "../../server/history/retention.ts";
import { linuxTest } from "../reliability/rig.ts";
import { notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";

productTest("delete_file removes a plain file or a link, and nothing else", async (box) => {
  for (const name of ["data/a.csv", "data/b.csv", "../outside.csv", ".noteboard/notes/n.md"]) box.write(name, "1");
  box.write("data/n.ipynb", notebook([]));
  Deno.symlinkSync("b.csv", box.path("data/link.csv"), { type: "file" });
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

async function deleteAndRestore(box, root) {
  const service = await Service.start(box, ["--port", "0", "--root", root]);
  const agent = await service.agent();
  const [path, file] = ["data/销售.csv", join(root, "data/销售.csv")];
  Deno.mkdirSync(join(root, "data"));
  Deno.writeTextFileSync(file, "first", { mode: 0o640 });
  Deno.utimeSync(file, 1e9, 1e9);
  Deno.symlinkSync("销售.csv", join(root, "data/link"));
  for (const name of ["data/link", path]) {
    assert.deepEqual(await service.api("delete_file", { path: name }), { entry: 1 });
  }
  await sweepHistory(join(box.home, "history"));

  Deno.writeTextFileSync(file, "second");
  await agent.refused("already_exists", "notebook_history", { path, restore: true });
  await service.api("delete_file", { path });
  await service.api("manage_folder", { path: "data", action: "delete" });
  assert.match(await agent.call("notebook_history", { path }), /^entry=2 .*delete\nentry=1 .*delete/);
  assert.match(await agent.call("notebook_history", { path, entry: 1, restore: true }), /The file is back/);
  const { mode, mtime } = Deno.statSync(file);
  assert.deepEqual([Deno.readTextFileSync(file), mode & 0o777, Number(mtime)], ["first", 0o640, 1e12]);
  await agent.call("notebook_history", { path: "data/link", restore: true });
  assert.equal(Deno.readLinkSync(join(root, "data/link")), "销售.csv");

  await agent.call("notebook_history", { path, entry: 3, restore: true });
  assert.match(await agent.call("manage_notebook", { path, action: "forget" }), /2 deleted copies/);
  assert.deepEqual([...Deno.readDirSync(join(box.home, "history/deleted"))], []);
  await agent.refused("invalid_arguments", "notebook_history", { path: "never deleted.csv" });
  return service;
}

/** It takes no room, and far more than the host's memory. */
function writeHugeFile(path) {
  Deno.writeTextFileSync(path, "");
  Deno.truncateSync(path, 1e11);
}

productTest("a deleted file comes back as a deleted notebook does, whatever its size", async (box) => {
  const service = await deleteAndRestore(box, box.root);
  writeHugeFile(box.path("huge.bin"));
  await service.api("delete_file", { path: "huge.bin" });
  await service.api("notebook_history", { path: "huge.bin", restore: true });
  assert.equal(Deno.statSync(box.path("huge.bin")).size, 1e11);
});

linuxTest("a deleted file is kept from another disk too, or else stays until its loss is asked for", async (box) => {
  const root = Deno.makeTempDirSync({ dir: "/dev/shm" });
  box.cleanUps.push(() => Deno.removeSync(root, { recursive: true }));
  const service = await deleteAndRestore(box, root);
  writeHugeFile(join(root, "huge.bin"));
  assert.match(await (await service.post("api/delete_file", { path: "huge.bin" })).text(), /too_large.*permanent/);
  assert.deepEqual(await service.api("delete_file", { path: "huge.bin", permanent: true }), {});
  assert.throws(() => Deno.statSync(join(root, "huge.bin")), Deno.errors.NotFound);
}, ["test", "-w", "/dev/shm"]);
