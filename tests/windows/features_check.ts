/** The features whose own suites need `fork`, git or a browser, as far as they work without. */
import assert from "node:assert/strict";
import { encodePacket } from "../../server/common/widgets/packets.ts";
import { rewindTest, undoIn } from "../checkpoints/rig.ts";
import { notebook } from "../support/notebooks.ts";
import { PageSocket } from "../support/page_socket.ts";
import { productTest, until } from "../support/product.ts";
import { afterRun } from "../support/repository.ts";
import { Service } from "../support/service.ts";

const connect = (box) => box.agent({ env: { NOTEBENCH_STRICT_OBSERVER: "1" } });

rewindTest("staleness, rewind, discard and resume work on a kernel that cannot fork", async (notebook) => {
  const load = "import pandas as pd\ndf = pd.read_csv('data/rows.csv')";
  await notebook.begin([load, "print(df.a.sum())", "other = 1"], { "data/rows.csv": "a,b\n1,2\n3,4\n" });
  assert.deepEqual(await notebook.states(), ["fresh", "fresh", "fresh"]);
  notebook.write("data/rows.csv", "a,b\n10,2\n30,4\n");
  assert.deepEqual((await notebook.runStale()).ran, ["c0", "c1"]);
  assert.equal((await notebook.cells())[1].text, "40\n");

  await notebook.run("rows = [1, 2]");
  await notebook.run("rows.append(3)\nextra = 1");
  const reply = await notebook.rewind();
  assert.match(reply, /Restored: rows\. Removed: extra\./);
  assert.equal(await notebook.value("rows"), "[1, 2]");
  await notebook.rewind(undoIn(reply));
  assert.equal(await notebook.value("rows, extra"), "[1, 2, 3] 1");

  await notebook.call("run_code", { code: "df.drop(columns='b', inplace=True); rows.clear()", discard: true });
  assert.equal(await notebook.value("list(df), rows"), "['a', 'b'] [1, 2, 3]");

  await notebook.comeBack(connect);
  assert.equal(await notebook.value("df.a.sum(), rows"), "40 [1, 2, 3]");
  assert.deepEqual(await notebook.states(), Array(5).fill("fresh"));
}, connect);

productTest("two notebooks are compared, and conflict markers are merged by cell, in files with CRLF", async (box) => {
  const text = (first, sources) => `${JSON.stringify(afterRun(first, sources), null, 1)}\n`.replaceAll("\n", "\r\n");
  const [ours, theirs] = [text(1, ["load()", "rate = 1"]), text(1, ["load()", "rate = 2"])];
  const { stdout } = await box.cli("diff", box.write("a.ipynb", ours), box.write("sub\\b.ipynb", theirs));
  assert.match(stdout, /1 cell changed[^]*-rate = 1\n\+rate = 2\n/);

  const later = text(11, ["load()", "rate = 1"]).split("\r\n");
  const marked = ours.split("\r\n").map((line, at) =>
    line === later[at] ? line : ["<<<<<<< HEAD", line, "=======", later[at], ">>>>>>> other"].join("\r\n")
  );
  const merged = await box.cli("merge", box.write("m.ipynb", marked.join("\r\n")));
  assert.equal(merged.code, 0, merged.stdout + merged.stderr);
  assert.deepEqual(box.sources("m.ipynb"), ["load()", "rate = 1"]);
});

productTest("a script is imported, run, and exported again as a script and a report", async (box) => {
  const script = "# %% [markdown]\r\n# Été\r\n\r\n# %%\r\nprint('中', 6 * 7)\r\n";
  const succeed = async (...args) => {
    const { code, stdout, stderr } = await box.cli(...args);
    assert.equal(code, 0, stdout + stderr);
  };
  await succeed("import", box.write("my work\\été.py", script));
  const path = "my work\\été.ipynb";
  await succeed("run", path);
  assert.deepEqual([box.sources(path), box.shown(path, 1)], [["Été", "print('中', 6 * 7)"], "中 42\n"]);
  await succeed("export", path, "--output", "again.py");
  assert.match(box.text("again.py"), /^print\('中', 6 \* 7\)$/m);
  await succeed("export", path, "--output", "report.html");
  assert.match(box.text("report.html"), /中 42/);
});

productTest("a page moves a slider, and the kernel's callback runs", async (box) => {
  const [service, agent] = [await Service.start(box), await box.agent()];
  const path = box.write("n.ipynb", notebook([]));
  await agent.run(path, "import ipywidgets\nseen, slider = [], ipywidgets.IntSlider(3)\nslider");
  await agent.call("run_code", { path, code: "slider.observe(lambda change: seen.append(change.new), 'value')" });
  const id = box.cells(path)[0].outputs[0].data["application/vnd.jupyter.widget-view+json"].model_id;
  const { socket, packets } = await PageSocket.open(service);
  socket.send(encodePacket({ type: "watch", view: 1, path, id }));
  await until(() => packets.some(({ type }) => type === "models"));
  socket.send(
    encodePacket({ type: "comm_msg", view: 1, id, cause: "1", data: { method: "update", state: { value: 8 } } }),
  );
  await until(() => packets.some(({ type }) => type === "idle"));
  assert.match(await agent.call("run_code", { path, code: "seen" }), /^\[8\]$/m);
});
