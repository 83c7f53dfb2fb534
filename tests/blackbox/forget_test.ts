/** Removed text reaches no reader, and `forget` purges it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { filesBelow } from "../reliability/rig.ts";
import { code, gate, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { idsOf } from "./board_rig.ts";

const path = "n.ipynb";
const SECRET = "open-sesame";
const PLOT =
  `display({"image/svg+xml": "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><!--%s--></svg>"}, raw=True)`;

const holders = (box, text = SECRET) =>
  [box.root, join(box.home, "history")].flatMap(filesBelow).filter((file) =>
    Deno.readTextFileSync(file).includes(text)
  );

productTest("a read-only client gets no removed text, by any door", async (box) => {
  box.write(path, notebook([code(`print("${SECRET}")`), code(PLOT.replace("%s", SECRET))]));
  const agent = await box.agent();
  await agent.call("read_notebook", { path });
  await agent.call("execute_cells", { path, cellIds: ["c1"], includeImages: false });
  await agent.call("verify_notebook", { path });
  await agent.edit(path, { op: "update", cellId: "c0", source: `key = "${SECRET}"` }, { op: "delete", cellId: "c1" });
  await agent.edit(path, { op: "update", cellId: "c0", source: "key = None" });
  await agent.call("manage_notebook", { path, action: "copy", to: "old.ipynb" });
  await agent.edit("old.ipynb", { op: "insert", source: SECRET });
  await agent.call("manage_notebook", { path: "old.ipynb", action: "delete" });
  box.write("old.ipynb", notebook([]));

  // Its root holds the data folder, as a home folder does.
  const service = await Service.start(box, ["--port", "0", "--read-only", "--root", box.folder]);
  const reader = await service.agent();
  const inRoot = { path: `root/${path}` };
  assert.equal((await reader.json("notebook_history", inRoot)).entries.length, 3);
  assert.deepEqual((await reader.json("notebook_history", { path: "root/old.ipynb" })).entries, []);
  assert.match(await reader.call("notebook_history", { ...inRoot, entry: 3 }), /id=c0 source\n.*read-only/);
  const kept = holders(box).filter((file) => /\.(ipynb|svg)$/.test(file));
  assert.equal(kept.length, 2);
  const responses = await Promise.all([
    ...[1, 2, 3].map((entry) => service.post("api/notebook_history", { ...inRoot, entry })),
    service.post("api/last_verification", inRoot),
    service.post("api/list_notebooks", { query: "sesame" }),
    ...kept.flatMap((path) => [
      service.post("api/read_notebook", { path }),
      fetch(`${service.url}api/file?${new URLSearchParams({ path })}`, { headers: service.authorization }),
    ]),
  ]);
  for (const response of responses) assert.doesNotMatch(await response.text(), new RegExp(SECRET), response.url);
  await reader.refused("read_only", "manage_notebook", { ...inRoot, action: "forget" });
});

productTest("forget leaves no copy of what was removed, and spares other notebooks", async (box) => {
  const agent = await box.agent({ args: ["--tools", "notebook,board"] });
  const first = box.write("first.ipynb", notebook([code(PLOT.replace("%s", SECRET))]));
  const other = box.write("other.ipynb", notebook([code(PLOT.replace("%s", "bystander"))]));
  for (const path of [first, other]) await agent.call("execute_cells", { path, all: true, includeImages: false });
  await agent.call("run_code", { path: first, code: PLOT.replace("%s", SECRET) });
  box.write(".notebench/figures/c0-0123abcd.svg", `From an earlier version: ${SECRET}`);
  const [pin] = idsOf(await agent.call("canvas_add_note", { notebook: first, cellId: "c0", title: "Pin" }));
  await agent.call("canvas_add_note", { title: "Unrelated" });
  await agent.call("manage_notebook", { path: first, action: "rename", to: path });
  const service = await Service.start(box);
  const { version } = (await service.api("board_read", {})).notes.find(({ id }) => id === pin);
  await service.api("board_delete_notes", { notes: [{ id: pin, version }] });

  await agent.start(path, `${gate()}print("${SECRET}" * 2000)`);
  await until(() => box.shown(path, 1) === "started\n");
  box.write(path, notebook([code(SECRET)]));
  await agent.call("open_notebook", { path });
  box.write("go", "");
  assert.match((await agent.try("wait_for_run", { path })).text, /also kept/);
  await agent.call("manage_notebook", { path, action: "delete" });
  box.write(path, notebook([code("clean")]));

  assert.match(
    await agent.call("manage_notebook", { path, action: "forget" }),
    /^Forgot n.ipynb: \d+ entries of history, 1 deleted copy, 4 files of figures.*, 3 changes to its pins/,
  );
  assert.deepEqual(holders(box), []);
  assert.ok(holders(box, "bystander").some((file) => file.endsWith(".svg")));
  assert.match(await agent.call("noteboard_history"), /^.*added "Unrelated"/);
  assert.match(await agent.call("notebook_history", { path: other }), /entry=1/);
  await agent.refused("not_found", "notebook_history", { path, restore: true });
  assert.match(await agent.call("manage_notebook", { path, action: "forget" }), /^Nothing was kept/);
});

productTest("the forget command holds against a host that has not yet seen the text go", async (box) => {
  box.write(path, notebook([code("1")]));
  const agent = await box.agent();
  await agent.edit(path, { op: "insert", source: SECRET });
  box.write(path, notebook([code("2")]));
  assert.match((await box.cli("forget", path)).stdout, /^Forgot .*n.ipynb: 1 entry of history\./);
  await agent.call("read_notebook", { path });
  assert.deepEqual(holders(box), []);
  box.write(path, notebook([code("3")]));
  assert.match(await agent.call("notebook_history", { path, entry: 3 }), /-2\n\+3/);

  await agent.call("manage_notebook", { path, action: "delete" });
  assert.match((await box.cli("forget", path)).stdout, /1 deleted copy/);
  const { code: status, stderr } = await box.cli("forget", "typo.ipynb");
  assert.deepEqual([status, /not_found/.test(stderr)], [1, true]);
});

productTest("forget finds the copy in which a command's run went on, and that copy's history", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: SECRET }];
  box.write(path, notebook([code(gate()), code(`"${SECRET}"`, { outputs })]));
  const running = box.cli("run", path);
  await until(() => box.shown(path, 0) === "started\n");
  box.write(path, notebook([code("other")]));
  box.write("go", "");
  await running;
  assert.ok(holders(box).some((file) => file.includes("deleted")));
  await box.cli("forget", path);
  assert.deepEqual(holders(box), []);
});

productTest("forget finds outputs that an earlier version rescued, by their code", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: SECRET }];
  const kept = (name) => join(box.home, "history", "deleted", name);
  const rescue = (name, ...sources) =>
    Deno.writeTextFileSync(kept(name), JSON.stringify(notebook(sources.map((source) => code(source, { outputs })))));
  box.write(path, notebook([code("import os")]));
  const agent = await box.agent();
  await agent.edit(path, { op: "insert", source: "print(key)" });
  await agent.edit(path, { op: "update", cellId: box.cells(path)[1].id, source: "pass" });
  // That version left no note beside a deleted notebook either.
  await agent.call("manage_notebook", { path, action: "copy", to: "twin.ipynb" });
  await agent.call("manage_notebook", { path: "twin.ipynb", action: "delete" });
  Deno.removeSync(filesBelow(kept("")).find((file) => file.endsWith(".origin")));
  rescue("own.ipynb", "import os", "print(key)");
  rescue("other.ipynb", "import os", "print(other)");

  assert.match(await agent.call("manage_notebook", { path, action: "forget" }), /1 file of figures or rescued/);
  assert.deepEqual(holders(box), [kept("other.ipynb")]);
  await agent.call("notebook_history", { path: "twin.ipynb", restore: true });
});
