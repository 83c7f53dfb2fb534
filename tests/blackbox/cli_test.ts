import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT } from "../../scripts/project.ts";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";
import { assertValid, code, markdown, notebook, tagged } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";

productTest("run executes every cell and saves, without a host", async (box) => {
  const cells = [
    code("x = 41"),
    markdown("m"),
    code(""),
    tagged("x = 0", "skip-execution"),
    tagged("1/0", "raises-exception"),
    code("x + 1"),
  ];
  const path = box.write("n.ipynb", notebook(cells));
  const { code: status, stdout } = await box.cli("run", path);
  assert.equal(status, 0);
  assert.match(stdout, /Python 3/);
  assert.equal(box.shown(path, -1), "42");
  assert.equal((await box.status()).running, false);
  await assertValid(box.path(path));
});

productTest(
  "run exits 1 on a failed cell, a dead kernel, a timeout or input(), with the outputs so far saved",
  async (box) => {
    const failures = {
      "1/0": /Cell \[1\] id=c1 failed[^]*ZeroDivisionError/,
      "%nosuchmagic": /UsageError/,
      "input()": /StdinNotImplementedError/,
      "import os; os._exit(3)": /kernel_died.*status 3/,
      "import time; time.sleep(99)": /timed out/,
    };
    for (const [source, message] of Object.entries(failures)) {
      const path = box.write("n.ipynb", notebook([code("print(1)"), code(source), code("print(3)")]));
      const { code: status, stderr } = await box.cli("run", path, "--timeout", source.includes("sleep") ? "1" : "60");
      assert.equal(status, 1, source);
      assert.match(stderr, message);
      assert.deepEqual([box.shown(path, 0), box.shown(path, 2)], ["1\n", ""]);
    }
    const path = box.write("n.ipynb", notebook([code("1/0"), code("print(3)")]));
    assert.equal((await box.cli("run", path, "--allow-errors")).code, 0);
    assert.equal(box.shown(path, 1), "3\n");
  },
);

productTest("run saves what it has when it is interrupted", async (box) => {
  const path = box.write(
    "n.ipynb",
    notebook([code("print('so far'); open('started', 'w').close()\nwhile True: pass")]),
  );
  const child = box.spawn(["run", path]);
  await until(() => [...Deno.readDirSync(box.root)].some(({ name }) => name === "started"));
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 130);
  assert.equal(box.shown(path, 0), "so far\n");
});

productTest("run --output leaves the input alone, works in its folder, and takes parameters as values", async (box) => {
  box.write("in/data.txt", "here");
  const cells = [tagged("n = 1; s = ''", "parameters"), code("print(n + 1, s, open('data.txt').read())")];
  const path = box.write("in/n.ipynb", notebook(cells));
  const before = box.text(path);
  assert.equal((await box.cli("run", path, "-p", "n=2")).code, 2);
  assert.equal((await box.cli("run", path, "--output", "out/r.ipynb", "-p", "n=2.5", "-p", 's=a"=\\ + 1')).code, 0);
  assert.equal(box.text(path), before);
  assert.equal(box.shown("out/r.ipynb", 2), '3.5 a"=\\ + 1 here\n');
  await assertValid(box.path("out/r.ipynb"));
});

productTest("export writes each format, by command and by tool, and overwrites only when told", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: "shown" }];
  const path = box.write("n.ipynb", notebook([markdown("# Title"), code("x = 1", { outputs })]));
  const formats = {
    markdown: ["n.md", /# Title[^]*```python\nx = 1[^]*shown/],
    html: ["n.html", /<h1[^]*shown/],
    script: ["n.py", /# %%\nx = 1/],
  };
  const agent = await box.agent();
  for (const [format, [file, pattern]] of Object.entries(formats)) {
    assert.equal((await box.cli("export", path, "--format", format)).code, 0);
    assert.match(box.text(file), pattern);
    const exported = box.text(file);
    box.write(file, "mine");
    assert.match((await box.cli("export", path, "--output", file)).stderr, /already_exists.*--overwrite/);
    await agent.refused("already_exists", "export_notebook", { path, format });
    assert.equal(box.text(file), "mine");
    await agent.call("export_notebook", { path, format, overwrite: true });
    assert.equal(box.text(file), exported);
  }
  assert.equal((await box.cli("export", path, "--output", "-")).stdout, box.text("n.md"));
  await agent.refused("invalid_arguments", "export_notebook", { path, output: path, overwrite: true });
});

productTest("mistakes on the command line are named, and the file system's root is refused", async (box) => {
  const mistakes = [[["frob"], /no command/], [["run"], /one notebook/], [["mcp", "--frob"], /--frob/], [[
    "mcp",
    "--root",
    "/",
  ], /--root/], [["mcp", "--tools", "x"], /--tools/]];
  for (const [args, message] of mistakes) {
    const { code, stderr } = await box.cli(...args);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.match((await box.cli("run", "missing.ipynb")).stderr, /not_found/);
  assert.match((await box.cli("--version")).stdout, /^notebench \d/);
  const doctor = await box.cli("doctor");
  assert.equal(doctor.code, 0);
  assert.match(doctor.stdout, /IPython 9/);
});

productTest("the tour runs with IPython alone, and gives the outputs that it ships with", async (box) => {
  const path = box.write("tour.ipynb", Deno.readFileSync(join(PROJECT, "examples", "tour.ipynb")));
  const shipped = box.cells(path);
  const python = venvProgram(venvFolder("ipython"), "python");
  assert.equal((await box.cli("run", path, "--output", "again.ipynb", "--python", python)).code, 0);
  assert.deepEqual(box.cells("again.ipynb"), shipped);
  await assertValid(box.path(path));
});
