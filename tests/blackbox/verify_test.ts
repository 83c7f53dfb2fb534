import assert from "node:assert/strict";
import { join } from "node:path";
import { code, markdown, notebook, tagged } from "../support/notebooks.ts";
import { CORPUS, NO_CORPUS, PROJECT, PYTHON } from "../support/paths.ts";
import { agentTest, isAlive, productTest, until } from "../support/product.ts";

const verdictsOf = ({ cells }) => cells.map(({ verdict }) => verdict);
const exists = (box, file) => [...Deno.readDirSync(box.root)].some(({ name }) => name === file);

/** Prints its process id to a file, and waits for the file `go`. */
const WAITS = `import os, time
open("pid.tmp", "w").write(str(os.getpid())); os.rename("pid.tmp", "pid")
while not os.path.exists("go"): time.sleep(0.01)`;

productTest("verify tells changed values from noise, in many notebooks at once, and writes nothing", async (box) => {
  const cells = [
    [code("import time, warnings, pandas as pd, matplotlib.pyplot as plt\nn = int(open('n.txt').read())"), "same"],
    [code("object(), (lambda: 0)"), "same"],
    [code("%time sum(range(9999))\n%timeit -n1 -r2 pass"), "same"],
    [code("t = time.time(); print(f'Done in {time.time() - t} s')"), "same"],
    [code("from tqdm import tqdm\nfor _ in tqdm(range(3)): time.sleep(0.01 * n)"), "same"],
    [code("for c in 'ab': print(c, end='', flush=True)\nwarnings.warn('w')"), "same"],
    [code("pd.DataFrame({'a': [1]}).style"), "same"],
    [code("plt.plot([1, 2]);"), "same"],
    [code("shown = display('first', display_id=True)"), "same"],
    [code("shown.update('second')"), "same"],
    [tagged("1 / 0", "raises-exception"), "same"],
    [tagged("raise SystemError", "skip-execution"), "skipped"],
    [tagged("n", "nbval-ignore-output"), "unchecked"],
    [code("print('line', hex(0xabcdef00 + n))"), "differs"],
    [code("print(f'The trip takes {n} s')"), "differs"],
    [code("pd.DataFrame({'a': [n]}).style"), "differs"],
    [code("plt.plot([1, 2, n]);"), "differs"],
    [tagged("raise ValueError(n)", "raises-exception"), "differs"],
    [code("assert n == 1, 'not one'"), "fails"],
    [code("open('n.txt', 'w').write('1')"), "not run"],
    [code("t > 0"), "same"],
  ];
  box.write("in/n.txt", "1");
  const path = box.write("in/n.ipynb", notebook(cells.map(([cell]) => cell)));
  assert.equal((await box.cli("run", path)).code, 0);
  box.write("in/n.txt", "2");
  const before = box.text(path);
  // Each waits for the other, so they pass only side by side.
  const meets = (mine, other) =>
    code(`import os, time; open("${mine}", "w").close()\nwhile not os.path.exists("${other}"): time.sleep(0.01)`);
  const pair = [
    box.write("a.ipynb", notebook([meets("a", "b"), code("'never ran'")])),
    box.write("b.ipynb", notebook([markdown("text"), meets("b", "a")])),
  ];
  const dies = box.write("dies.ipynb", notebook([code("import os; os._exit(3)")]));

  const { code: status, stdout, stderr } = await box.cli(
    "verify",
    path,
    ...pair,
    dies,
    "no.ipynb",
    "--json",
    "--jobs",
    "3",
  );
  assert.equal(status, 1, stderr);
  assert.match(stderr, /\[5\/5\]/);
  const { passes, notebooks: [changed, a, b, died, missing] } = JSON.parse(stdout);
  assert.deepEqual(verdictsOf(changed), cells.map(([, verdict]) => verdict), stdout);
  assert.equal(changed.cells[13].diff, "@@ line 1 @@\n-line 0xabcdef01\n+line 0xabcdef02");
  assert.match(changed.cells[18].traceback, /AssertionError: not one/);
  assert.deepEqual([passes, changed.passes, a.passes, b.passes], [false, false, true, true]);
  assert.deepEqual(verdictsOf(a), ["unchecked", "unchecked"]);
  assert.match(died.cells[0].detail, /status 3/);
  assert.match(missing.failure, /^not_found/);
  assert.deepEqual([box.text(path), box.text("in/n.txt")], [before, "2"]);
  assert.equal(a.reproduces, false);
  const neverRun = await box.cli("verify", ...pair);
  assert.equal(neverRun.code, 0);
  assert.match(neverRun.stdout, /a.ipynb runs, but nothing was compared: 2 unchecked/);
});

productTest("verify passes what nbclient and notebench saved, and catches a change in it", async (box) => {
  const cells = [
    ["from ipywidgets import *\nfrom IPython.display import *\nimport uuid\nn = int(open('n.txt').read())", "same"],
    ["len?", "same"],
    ["interact(lambda x: x * x, x=3);", "same"],
    ["slider = IntSlider(1)\ndisplay(slider)", "same"],
    ["slider.value = 7", "same"],
    ["# NBVAL_RAISES_EXCEPTION\nif True print(1)", "same"],
    ["print(set('abcdefgh'))", "same"],
    ["Javascript(f'mount(\"{uuid.uuid4()}\")')", "same"],
    ["out = Output()\nwith out: print('kept')", "same"],
    ["out", "same"],
    ["# NBVAL_IGNORE_OUTPUT\nn", "unchecked"],
    ["# NBVAL_SKIP\nassert n == 1", "skipped"],
    ["# NBVAL_CHECK_OUTPUT\ninteract(lambda x: print(x * n), x=3);", "differs"],
    ["IntSlider(n)", "differs"],
    ["print({'a', 'b', str(n)})", "differs"],
    ["import json\nrate = 1 / (2 - n)", "fails"],
    ["rate", "not run"],
    ["json.dumps(1)", "same"],
  ];
  box.write("n.txt", "1");
  const paths = ["theirs.ipynb", "ours.ipynb"].map((name) =>
    box.write(name, notebook(cells.map(([one]) => code(one))))
  );
  const args = [join(PROJECT, "tests/false_alarms/execute.py"), "unseeded", box.path(paths[0])];
  await Promise.all([new Deno.Command(PYTHON, { args }).output(), box.cli("run", paths[1], "--allow-errors")]);
  box.write("n.txt", "2");
  const { stdout } = await box.cli("verify", ...paths, "--json");
  for (const report of JSON.parse(stdout).notebooks) {
    assert.deepEqual(verdictsOf(report), cells.map(([, verdict]) => verdict), stdout);
    assert.match(report.cells[12].diff, /^-3\n\+6$/m);
  }
  assert.match(
    (await box.cli("verify", paths[0], "--lax")).stdout,
    /: 1 differs, 1 fails, 14 unchecked, 1 skipped, 1 not run[^]*\[16\].* not run: .*through rate/,
  );
});

productTest("verify ends its kernel on a timeout and on Ctrl-C, and names mistakes", async (box) => {
  const path = box.write("n.ipynb", notebook([code(WAITS)]));
  const child = box.spawn(["verify", path]);
  await until(() => exists(box, "pid"));
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 130);
  await until(() => !isAlive(box.text("pid")));
  const { code: status, stdout } = await box.cli("verify", path, "--timeout", "0.1");
  assert.equal(status, 1);
  assert.match(stdout, /does not reproduce[^]*\[0\] code id=c0 fails: It ran for longer than 0.1 s/);
  for (const args of [[], [path, "--jobs", "0"]]) assert.equal((await box.cli("verify", ...args)).code, 2);
});

agentTest(
  "verify_notebook finds hidden state, spares the live kernel, and outlasts a call",
  async ({ box, agent, path }) => {
    await agent.run(path, "x = 1");
    await agent.call("run_code", { path, code: "x = 2; hidden = 3" });
    await agent.run(path, "x", "hidden");
    const before = box.text(path);
    assert.match(
      await agent.call("verify_notebook", { path }),
      /1 same, 1 differs, 1 fails.*\n.*\nStale .* 1 of 1 that differ.*"stale":true.*\n\[1\].* differs, and was stale.*\n@@.*\n-2\n\+1\n\[2\].* fails: NameError/,
    );
    assert.equal(box.text(path), before);
    assert.match(await agent.call("run_code", { path, code: "x + hidden" }), /^5$/m);
    await agent.call("execute_cells", { path, stale: true });
    assert.match(await agent.call("verify_notebook", { path }), /: 2 same, 1 fails.*\n.*\n\[2\].* fails: NameError/);

    const slow = box.write("slow.ipynb", notebook([code("open('runs', 'a').write('.');"), code(WAITS)]));
    assert.match(await agent.call("verify_notebook", { path: slow, timeoutSeconds: 0 }), /still being verified/);
    await until(() => exists(box, "pid"));
    assert.match(
      await agent.call("verify_notebook", { path: slow, stop: true }),
      /not verified to the end: 1 unchecked/,
    );
    await until(() => !isAlive(box.text("pid")));

    Deno.removeSync(box.path("pid"));
    await agent.call("verify_notebook", { path: slow, timeoutSeconds: 0 });
    await until(() => exists(box, "pid"));
    await agent.edit(slow, { op: "insert", source: "1 / 0" });
    box.write("go", "");
    await until(() => !isAlive(box.text("pid")));
    assert.match(
      await agent.call("verify_notebook", { path: slow }),
      /nothing was compared: 2 unchecked[^]*has changed since/,
    );
    assert.equal(box.text("runs"), "..");
    assert.match(await agent.call("verify_notebook", { path: slow }), /does not reproduce/);
    const saved = { execution_count: 1, outputs: [{ output_type: "stream", name: "stdout", text: "Monday\n" }] };
    const dated = box.write("dated.ipynb", notebook([code("print('Tuesday')", saved)]));
    assert.match(
      await agent.call("verify_notebook", { path: dated }),
      /cells that differ up to date, run execute_cells/,
    );
    await (await box.agent({ args: ["--read-only"] })).refused("read_only", "verify_notebook", { path });
  },
);

productTest("a verification outlasts the client that started it", async (box) => {
  const path = box.write("n.ipynb", notebook([code("open('runs', 'a').write('.');"), code(WAITS)]));
  const first = await box.agent();
  await first.call("verify_notebook", { path, timeoutSeconds: 0 });
  await until(() => exists(box, "pid"));
  await first.close();
  box.write("go", "");
  await until(() => !isAlive(box.text("pid")));
  assert.match(await (await box.agent()).call("verify_notebook", { path }), /nothing was compared: 2 unchecked/);
  assert.equal(box.text("runs"), ".");
});

productTest("verify passes notebooks that ipykernel ran years ago", async (box) => {
  const names = ["Clear Output", "Inline Image", "Skip Exceptions with Cell Tags", "Unicode", "update-display-id"];
  box.write("python.png", Deno.readFileSync(join(CORPUS, "nbclient", "python.png")));
  const paths = names.map((name) =>
    box.write(`${name}.ipynb`, Deno.readFileSync(join(CORPUS, "nbclient", `${name}.ipynb`)))
  );
  const { code: status, stdout } = await box.cli("verify", ...paths);
  assert.equal(status, 0, stdout);
  assert.match(stdout, /5 of 5 notebooks passed/);
}, { ignore: NO_CORPUS });

productTest("verify tells that a line of twelve megabytes differs", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: `${"a".repeat(12e6)}\n` }];
  const path = box.write("n.ipynb", notebook([code("print('a' * 12_000_000 + 'z')", { outputs, execution_count: 1 })]));
  assert.match(await (await box.agent()).call("verify_notebook", { path }), /: 1 differs[^]*^\+a+z$/m);
});
