import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";

const REPORT = /^(?:A run from the top|- |The stored outputs).*/gm;
const reportIn = (text) => (text.match(REPORT) ?? []).map((line) => line.replace(/ on .+(?= will )/, ""));

productTest("opening says what will break, runs nothing, and follows the mending", async (box) => {
  box.write("helper.py", "open('ran', 'w')");
  const path = box.write(
    "n.ipynb",
    notebook([
      markdown("# Sales"),
      code("import helper, sklearn.svm, os.path\nimport pandas as pd\nDATA = 'data'", { execution_count: 4 }),
      code("df = pd.read_csv(f'{DATA}/sales.csv')\nprint(rate, totl)", { execution_count: 2 }),
      code("rate = 2\ndef mean(rows): return np.mean(rows)"),
      code("mean([rate, totl])"),
      code("gone", { metadata: { tags: ["raises-exception"] } }),
      code("unused", { metadata: { tags: ["skip-execution"] } }),
    ]),
  );
  const agent = await box.agent();
  assert.deepEqual(reportIn(await agent.call("open_notebook", { path })), [
    "A run from the top will break:",
    "- [1] sklearn is not installed (package scikit-learn)",
    '- [2] rate is only defined below, in [3]; totl is not defined; no file "data/sales.csv"',
    "- [4] np, used by mean(), is not defined",
    "The stored outputs are not from one run from the top: [2] has count=2, below [1] with count=4.",
  ]);
  assert.deepEqual((await agent.json("open_notebook", { path })).problems[0], {
    kind: "import",
    name: "sklearn",
    cell: { id: "c1", index: 1 },
  });
  assert.ok(!existsSync(box.path("ran")));

  box.write("data/sales.csv", "a\n1\n");
  box.write("sklearn/svm.py", "");
  await agent.edit(path, { op: "insert", index: 0, source: "import numpy as np\nrate = totl = 1" });
  assert.match(reportIn(await agent.call("open_notebook", { path })).join(), /^The stored outputs[^-]*$/);
  await agent.call("execute_cells", { path, all: true });
  await agent.call("execute_cells", { path, cellIds: ["c1"] });
  assert.deepEqual(reportIn(await agent.call("open_notebook", { path })), []);
});

productTest(
  "another language has only its counts checked, and a reader learns nothing outside the root",
  async (box) => {
    const cells = [code("library(x)", { execution_count: 2 }), code("plot(y)", { execution_count: 1 })];
    const metadata = { kernelspec: { name: "ir", language: "R", display_name: "R" } };
    const agent = await box.agent({ args: ["--read-only"] });
    const open = async (content) =>
      reportIn(await agent.call("open_notebook", { path: box.write("n.ipynb", content) }));
    assert.match((await open(notebook(cells, { metadata }))).join(), /^The stored outputs[^-]*$/);
    assert.deepEqual((await open(notebook([code("open('../outer.txt'), open('inner.txt')")]))).slice(1), [
      '- [0] no file "inner.txt"',
    ]);
  },
);

productTest("a missing file is looked for in the folders next to the notebook", async (box) => {
  for (const name of ["work/here.csv", "data/above.csv", "work/raw/below.csv", "work/.old/hidden.csv"]) {
    box.write(name, "");
  }
  const sources = ["data/here.csv", "data/above.csv", "below.csv", "hidden.csv"].map((name) => `open('${name}')`);
  const path = box.write("work/n.ipynb", notebook(sources.map((source) => code(source))));
  assert.deepEqual(reportIn(await (await box.agent()).call("open_notebook", { path })).slice(1), [
    '- [0] no file "data/here.csv", but there is "here.csv"',
    '- [1] no file "data/above.csv", but there is "../data/above.csv"',
    '- [2] no file "below.csv", but there is "raw/below.csv"',
    '- [3] no file "hidden.csv"',
  ]);
  const reader = await box.agent({ root: box.path("work"), args: ["--read-only"] });
  assert.match(await reader.call("open_notebook", { path: "n.ipynb" }), /no file "data\/above\.csv"$/m);
});

productTest("what will break in a long notebook comes with a later reply", async (box) => {
  const cells = Array.from({ length: 600 }, (_, at) => code(`x${at} = ${at}`));
  const path = box.write("n.ipynb", notebook([...cells, code("x599 + x600")]));
  const agent = await box.agent();
  assert.deepEqual(reportIn(await agent.call("open_notebook", { path })), []);
  await until(async () => /^In n.ipynb: .*\n- \[600\] x600 is not defined$/m.test(await agent.call("list_notebooks")));
  assert.equal(reportIn(await agent.call("open_notebook", { path })).length, 2);
});

productTest("after a crash, counts are left to the states that come back with the variables", async (box) => {
  const path = box.write("n.ipynb", notebook(["rate = 2", "other = 1", "print(rate)"].map((source) => code(source))));
  const agent = await box.agent();
  const open = () => agent.call("open_notebook", { path });
  await open();
  await agent.call("execute_cells", { path, all: true });
  const operations = [{ op: "update", cellId: "c0", source: "rate = 3" }];
  await agent.call("edit_notebook", { path, operations, runStale: true });
  await agent.refused("kernel_died", "run_code", { path, code: "import os; os._exit(1)" });
  await until(async () => (await open()).includes("rewind_kernel"));
  assert.deepEqual(reportIn(await open()), []);

  await agent.call("restart_kernel", { path });
  assert.match(await open(), /not from one run from the top: \[1\] has count=2/);
}, { ignore: Deno.build.os !== "linux" });
