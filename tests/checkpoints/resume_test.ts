import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { analyst } from "../staleness/rig.ts";
import { until } from "../support/product.ts";
import { rewindTest } from "./rig.ts";

const filesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name));

rewindTest("a kernel that was left idle resumes with its variables, settings and states", async (notebook, box) => {
  await notebook.begin([
    "import os, random, sqlite3, pandas as pd, helper\nopen('loads.log', 'a').write('x')\ndf = pd.read_csv('data.csv')",
    "pd.set_option('display.max_rows', 7); os.environ['MODE'] = 'a'; random.seed(1); helper.seen.append(1)",
    "con = sqlite3.connect(':memory:')",
    "def total(): return int(df.a.sum())\nprint(total())",
  ], { "data.csv": "a\n1\n2\n", "helper.py": "seen = []\n" });
  await notebook.comeBack();
  const [folder] = notebook.savedFolders;
  for (const path of [folder, ...filesIn(folder)]) assert.equal(Deno.statSync(path).mode & 0o077, 0);
  assert.match(await notebook.call("open_notebook"), /variables are saved\. The next run has them back/);

  const reply = await notebook.run("print(total(), pd.options.display.max_rows, os.environ['MODE'], helper.seen)");
  assert.match(reply, /Resumed: the last kernel was put to sleep .* restored: .*\bdf\b/);
  assert.match(reply, /Not restored: con \(it holds a sqlite3\.Connection; cell \[2\] id=c2 makes it\)\./);
  assert.match(reply, /^3 7 a \[1\]/m);
  assert.equal(box.cells(notebook.path)[4].execution_count, 5);
  assert.deepEqual(await notebook.states(), ["fresh", "fresh", "stale", "fresh", "fresh"]);
  assert.deepEqual((await notebook.runStale()).ran, ["c2"]);
  assert.equal(box.text("work/loads.log"), "x");
  assert.deepEqual(notebook.savedFolders, []);

  await notebook.comeBack();
  notebook.write("data.csv", "a\n5\n");
  assert.match(await notebook.call("inspect_variables"), /Resumed:[^]*\bdf\b/);
  await notebook.runStale();
  assert.equal(box.shown(notebook.path, 3), "5\n");
});

rewindTest("a restart, a stop and a forget each mean a clean start", async (notebook, box) => {
  await notebook.begin(["x = 1"]);
  for (
    const clean of [
      () => notebook.call("restart_kernel"),
      () => box.cli("stop").then(() => notebook.agent.noticeHostLoss()),
      () => notebook.call("manage_notebook", { action: "forget" }),
    ]
  ) {
    await notebook.call("execute_cells", { all: true });
    await notebook.comeBack();
    assert.equal(notebook.savedFolders.length, 1);
    await clean();
    assert.equal(await notebook.value("'x' in globals()"), "False");
  }
});

rewindTest("a forget during a save leaves nothing saved", async (notebook, box) => {
  await notebook.begin([`import os, time
class Slow(list):
    def __getstate__(self):
        while os.path.exists('wait'): open('saving', 'w').close(); time.sleep(0.01)
slow = Slow()`]);
  await notebook.states();
  notebook.write("wait", "");
  await notebook.agent.close();
  await until(() => existsSync(box.path("work/saving")));
  notebook.agent = await analyst(box);
  await notebook.call("manage_notebook", { action: "forget" });
  Deno.removeSync(box.path("work/wait"));
  const reply = await notebook.call("run_code", { code: "print(slow)" });
  assert.doesNotMatch(reply, /Resumed/);
  assert.match(reply, /^\[\]$/m);
  assert.deepEqual(notebook.savedFolders, []);
});

const KEY = "k3Jd9sLq0ZxPw7Vb2Nm5";
const withKey = (box) => (box.env.SERVICE_API_KEY = KEY, analyst(box));

rewindTest("secrets are not saved", async (notebook) => {
  await notebook.begin([
    "import os\nconfig = {'auth': os.environ['SERVICE_API_KEY']}; kept = 1\nos.environ['COPY'] = config['auth']",
  ]);
  await notebook.call("run_code", { code: "import getpass; answer = getpass.getpass()" });
  await notebook.call("wait_for_run", { input: "hunter22" });
  await notebook.comeBack();
  const saved = filesIn(notebook.savedFolders[0]).map((path) => Deno.readTextFileSync(path)).join();
  assert.doesNotMatch(saved, new RegExp(`${KEY}|hunter22`));
  const reply = await notebook.call("run_code", { code: "print(kept)" });
  for (const name of ["answer", "config", "\\$COPY"]) assert.match(reply, new RegExp(`${name} \\(it holds a secret`));
  assert.match(reply, /^1$/m);
}, withKey);

rewindTest("state that is damaged, too old or from other versions is refused by name", async (notebook, box) => {
  box.write("site-packages/shapes.py", "__version__ = '1.0'\nclass Square: pass\n");
  await notebook.begin([
    `import sys; sys.path.append(${JSON.stringify(box.path("site-packages"))})`,
    "from shapes import Square\nsquare = Square(); text = 'undamaged'; kept = 1",
  ]);
  await notebook.comeBack();
  box.write("site-packages/shapes.py", "__version__ = '2.0.0'\nclass Square: pass\n");
  const values = join(notebook.savedFolders[0], "values");
  const bytes = Deno.readFileSync(values);
  bytes[String.fromCharCode(...bytes).indexOf("undamaged")] ^= 1;
  Deno.writeFileSync(values, bytes);
  const reply = await notebook.call("run_code", { code: "print(kept, 'text' in globals())" });
  assert.match(reply, /square \(it was saved with shapes 1\.0, and this kernel has shapes 2\.0\.0; cell \[1\]/);
  assert.match(reply, /text \(its saved copy is damaged[^]*^1 False$/m);

  const record = () => join(notebook.savedFolders[0], "record.json");
  for (
    const [spoil, expected] of [
      [() => Deno.writeTextFileSync(record(), "{"), /The saved variables are damaged, and were not loaded/],
      [() => Deno.writeTextFileSync(record(), '{"format": 99}'), /are in format 99, which this version/],
      [() => Deno.utimeSync(record(), 0, 0), /^Kernel: /],
    ]
  ) {
    await notebook.call("run_code", { code: "kept = 1" });
    await notebook.comeBack();
    spoil();
    const reply = await notebook.call("run_code", { code: "print('kept' in globals())" });
    assert.match(reply, expected);
    assert.match(reply, /^False$/m);
  }
});

rewindTest("of many kernels the least used sleep, unless they would lose something", async ({ agent }, box) => {
  const paths = Array.from({ length: 11 }, (_, at) => `n${at}.ipynb`);
  for (const [at, path] of paths.entries()) {
    await agent.call("open_notebook", { path, create: true });
    await agent.run(path, at === 0 ? "numbers = (n for n in range(3))" : `x = ${at}`);
  }
  const awake = async () =>
    (await agent.json("kernel_status")).notebooks.filter(({ kernel }) => kernel.state !== "none").map(({ path }) =>
      path
    );
  await until(async () => (await awake()).length === 9);
  assert.deepEqual(await awake(), [paths[0], ...paths.slice(3)]);
  assert.match(await agent.run(paths[1], "x + 1"), /Resumed: the last kernel was put to sleep to make room/);
  assert.equal(box.shown(paths[1], 1), "2");
});
