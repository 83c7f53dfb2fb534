import assert from "node:assert/strict";
import { isAlive, until } from "../support/product.ts";
import { rewindTest, undoIn } from "./rig.ts";

const LOAD = "import numpy as np, pandas as pd\nopen('loads.log', 'a').write('x')\n" +
  "df = pd.DataFrame({'a': np.arange(500_000), 'b': np.ones(500_000)})";

rewindTest("a rewind takes back a change in place, can be undone, and leaves true states", async (notebook, box) => {
  await notebook.begin([LOAD, "print(df.shape)"]);
  await notebook.run("df.drop(columns='b', inplace=True)\nextra = 1\ndf.head().to_csv('head.csv')");
  assert.equal(await notebook.value("list(df)"), "['a']");

  const reply = await notebook.rewind();
  assert.match(reply, /^Rewound to before cell \[2\] id=\w+\. Restored: df\. Removed: extra\./);
  assert.match(reply, /Files are not rewound\. Written since: head\.csv\./);
  assert.equal(await notebook.value("list(df), 'extra' in globals()"), "['a', 'b'] False");
  assert.deepEqual(await notebook.states(), ["fresh", "fresh", "stale"]);
  await notebook.rewind();
  assert.equal(await notebook.value("list(df)"), "['a', 'b']");

  await notebook.rewind(undoIn(reply));
  assert.equal(await notebook.value("list(df), extra"), "['a'] 1");
  assert.deepEqual(await notebook.states(), ["fresh", "fresh", "fresh"]);

  assert.match(await notebook.rewind({ before: "c0" }), /Removed: df, extra, np, pd\./);
  const { checkpoints } = (await notebook.agent.json("kernel_status", { path: notebook.path })).notebooks[0];
  await notebook.rewind({ checkpoint: checkpoints.find(({ index }) => index === 2).id });
  assert.equal(await notebook.value("df.shape"), "(500000, 2)");
  assert.equal(box.text("work/loads.log"), "x");
  await notebook.agent.refused("not_found", "rewind_kernel", { path: notebook.path, checkpoint: 99_999 });
});

rewindTest("shared objects, classes, globals, settings and thread pools survive a rewind", async (notebook) => {
  await notebook.begin([
    `import os, random, numpy as np, polars as pl, dataclasses
from concurrent.futures import ThreadPoolExecutor
@dataclasses.dataclass
class Point:
    x: int
    made = 0
def scaled(): return factor * point.x
factor, point, pool = 2, Point(1), ThreadPoolExecutor(2)
big = np.zeros(1_000_000); view = big[10:20]; shared = [1]
box = {'big': big, 'list': shared, 'n': 0}
table = pl.DataFrame({'k': np.arange(500_000) % 3}); table.group_by('k').len()
os.environ['MODE'] = 'a'; random.seed(1); pool.submit(int).result()
first = (id(Point), id(big), id(shared))`,
  ]);
  await notebook.run(
    "box['n'] = 1; box['list'] = None; point.x = 5; Point.made = 9; view = None; table = table.head(1)\n" +
      "def scaled(): return 0\nos.environ['MODE'] = 'b'; random.random()",
  );
  assert.doesNotMatch(await notebook.rewind(), /Not restored/);
  assert.equal(await notebook.value("first == (id(Point), id(big), id(shared)), type(point) is Point"), "True True");
  assert.equal(await notebook.value("box['list'] is shared, box['big'] is big, box['n'], Point.made"), "True True 0 0");
  assert.equal(await notebook.value("view.fill(3), big[10], (factor := 7), scaled()"), "None 3.0 7 7");
  assert.equal(await notebook.value("table.group_by('k').len().height, pool.submit(int, 4).result()"), "3 4");
  assert.equal(await notebook.value("os.environ['MODE'], round(random.random(), 4)"), "a 0.1344");
});

rewindTest("what cannot come back is named with its cell, and is not lost by undoing", async (notebook) => {
  await notebook.begin([
    "import sqlite3\ncon = sqlite3.connect(':memory:'); con.execute('create table t (a)');",
    "numbers = (n for n in range(5)); total = 0",
  ]);
  await notebook.run("con.execute('insert into t values (1)'); total = next(numbers) + next(numbers)");
  const reply = await notebook.rewind();
  assert.match(reply, /Restored: total\./);
  assert.match(reply, /Not restored: .*con \(it holds a sqlite3\.Connection; cell \[0\] id=c0 makes it\)/);
  assert.match(reply, /numbers \(it holds a generator; cell \[1\] id=c1 makes it\)/);
  await notebook.rewind(undoIn(await notebook.rewind({ before: "c0" })));
  assert.equal(await notebook.value("con.execute('select * from t').fetchall(), next(numbers)"), "[(1,)] 2");
});

rewindTest("a stale run restores what it would have to compute again", async (notebook, box) => {
  await notebook.begin([LOAD, "df['a'] *= 2", "print(df.a.sum())"]);
  for (const factor of [3, 4]) {
    await notebook.update("c1", `df['a'] *= ${factor}`);
    const plan = await notebook.call("execute_cells", { stale: true, dryRun: true });
    assert.match(plan, /would run 2 cells[^]*1 cell would be restored, and not run:\n\[0\] id=c0 \(df restored/);
    const { reply, ran } = await notebook.runStale();
    assert.deepEqual(ran, ["c1", "c2"]);
    assert.match(reply, /Restored from a checkpoint, not computed again: df\./);
    assert.equal(box.shown(notebook.path, 2), `${124_999_750_000 * factor}\n`);
  }
  assert.equal(box.text("work/loads.log"), "x");
  assert.deepEqual(await notebook.states(), ["fresh", "fresh", "fresh"]);
});

rewindTest("discarded code leaves no trace, even when it fails", async (notebook) => {
  await notebook.begin([LOAD, "import os, sqlite3\ncon = sqlite3.connect(':memory:'); rows = [1]", "rows.append(2)"]);
  const code = "df.drop(columns='a', inplace=True); print(list(df)); new = 1; del rows; con = None\n" +
    "pd.set_option('display.max_rows', 3); os.chdir('..'); 1 / 0";
  const { text } = await notebook.agent.try("run_code", { path: notebook.path, code, discard: true });
  assert.match(text, /Discarded: the variables are as they were\.[^]*\['b'\][^]*ZeroDivisionError/);
  assert.equal(await notebook.value("list(df), rows, 'new' in globals()"), "['a', 'b'] [1, 2] False");
  assert.equal(await notebook.value("con.total_changes, pd.options.display.max_rows, os.getcwd()[-4:]"), "0 60 work");
  assert.deepEqual(await notebook.states(), ["fresh", "fresh", "fresh"]);
  assert.match(await notebook.rewind(), /^Rewound to before cell \[0\]/);
});

rewindTest("a crash costs one cell", async (notebook, box) => {
  await notebook.begin([LOAD, "class Box: pass\nsmall = Box(); small.df = df; alias = [small]", "count = 1"]);
  for (
    const code of ["count = 2; import ctypes; ctypes.string_at(0)", "df.a += 1; import os; os.kill(os.getpid(), 9)"]
  ) {
    assert.match(await notebook.crash(code), /rewind_kernel brings them back/);
    assert.match(await notebook.rewind(), /Restored: Box, alias, count, df, np, pd, small\./);
    assert.equal(await notebook.value("count, df.a[1], alias[0].df is df, type(small) is Box"), "1 1 True True");
    assert.deepEqual(await notebook.states(), ["fresh", "fresh", "fresh"]);
  }
  await notebook.crash();
  await notebook.run("later = 1");
  const back = await notebook.rewind({ checkpoint: await offered(notebook) });
  assert.equal(await notebook.value("count, 'later' in globals()"), "1 False");
  await notebook.rewind(undoIn(back));
  assert.equal(await notebook.value("later"), "1");
  assert.equal(box.text("work/loads.log"), "x");

  await notebook.crash();
  await notebook.call("restart_kernel");
  await notebook.agent.refused("not_found", "rewind_kernel", { path: notebook.path });
});

rewindTest("a stale run after a crash offers the way back once, and so does its plan", async (notebook) => {
  await notebook.begin(["rows = [1]", "len(rows)"]);
  await notebook.crash();
  for (const dryRun of [true, false]) {
    assert.equal((await notebook.call("execute_cells", { stale: true, dryRun })).match(/rewind_kernel/g).length, 1);
  }
});

rewindTest("a crash names its line, and whatever is tried next leads back to the variables", async (notebook) => {
  await notebook.begin([LOAD, "import logging; logging.basicConfig(level=logging.INFO)"]);
  const death = await notebook.crash();
  assert.match(death, /Segmentation fault[^]*in string_at\n.*line 1 in <module>\n+scratch/);
  const back = `"checkpoint":${await offered(notebook)}} brings back`;
  for (const tool of ["open_notebook", "inspect_variables"]) {
    assert.ok((await notebook.call(tool)).includes(back), tool);
  }
  assert.match(await notebook.crash(), /can still bring back/);

  assert.match(await notebook.call("run_code", { code: "import json\ndf" }), /NameError/);
  await notebook.call("run_code", { code: "later = 1" });
  assert.match(await notebook.rewind(), /later = 1"\. Removed: later\./);
  await notebook.call("restart_kernel");
  await notebook.call("execute_cells", { all: true });
  await notebook.crash();
  await notebook.call("run_code", { code: "import json\ndf" });
  assert.match(await notebook.rewind(), /Restored: df, logging, np, pd\. Removed: json\.\nNot restored: the logging/);
});

rewindTest("large values that come back make no cell stale while they are being compared", async (notebook) => {
  await notebook.begin(["big = [[n] for n in range(400_000)]", "print(big[-1])"]);
  const areFresh = async () => (await notebook.states()).every((state) => state === "fresh");
  await until(areFresh);
  await notebook.crash();
  assert.doesNotMatch(await notebook.rewind(), /stale/);
  await until(areFresh);
  await notebook.comeBack();
  assert.doesNotMatch(await notebook.call("run_code", { code: "1" }), /stale/);
  await until(areFresh);
});

async function offered(notebook) {
  const look = async () =>
    (await notebook.agent.json("kernel_status", { path: notebook.path })).notebooks[0].checkpoints
      .find(({ kind }) => kind === "crash");
  await until(look);
  return (await look()).id;
}

rewindTest("checkpoints hold nothing open, run no code of the user's, and end with the host", async (notebook, box) => {
  await notebook.begin([
    `import fcntl, os, socket, numpy as np
server = socket.create_server(('127.0.0.1', 0)); port = server.getsockname()[1]
lock = open('lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX); reader, writer = os.pipe()
class Noisy:
    def __getstate__(self): open('called', 'w')
noisy = Noisy(); big = np.ones(1_000_000)`,
    "big += 1; noisy.n = 1",
    `server.close(); lock.close(); os.close(writer)
socket.create_server(('127.0.0.1', port)).close()
with open('lock') as again: fcntl.flock(again, fcntl.LOCK_EX | fcntl.LOCK_NB)
print(os.read(reader, 1))`,
  ]);
  assert.equal(box.shown(notebook.path, 2), "b''\n");
  await notebook.rewind({ before: "c1" });
  assert.equal(await notebook.value("big[0], vars(noisy), os.path.exists('called')"), "1.0 {} False");
  const pid = await notebook.value("os.getpid()");
  const { stdout } = new Deno.Command("pgrep", { args: ["-P", pid] }).outputSync();
  const forks = new TextDecoder().decode(stdout).split("\n").filter(Boolean);
  assert.notDeepEqual(forks, []);
  await box.killHost();
  await until(() => !forks.some(isAlive));
  assert.deepEqual(notebook.savedFolders, []);
});

rewindTest("a value with a lock in it, a deleted cell and exit() can all be rewound", async (notebook) => {
  await notebook.begin([
    "import threading\nlock = threading.Lock(); jobs = {'lock': lock, 'items': [1]}",
    "jobs = None",
  ]);
  await notebook.call("edit_notebook", { operations: [{ op: "delete", cellId: "c1" }] });
  await notebook.rewind({ before: "c1" });
  assert.match(await notebook.call("run_code", { code: "jobs['items'].clear()", discard: true }), /as they were/);
  assert.equal(await notebook.value("jobs['items'], jobs['lock'] is lock"), "[1] True");
  await notebook.agent.try("run_code", { path: notebook.path, code: "jobs.clear(); exit()" });
  await offered(notebook);
  await notebook.rewind();
  assert.equal(await notebook.value("jobs['items'], jobs['lock'].locked()"), "[1] False");
});

rewindTest("what a library says of a fork does not reach the cells", async (notebook) => {
  const complaint = "import os, numpy as np\nos.register_at_fork(before=lambda: os.write(2, b'forked'))";
  const reply = await notebook.begin([complaint, "big = np.ones(2_000_000)", "big += 1", "os.write(2, b'own');"]);
  assert.doesNotMatch(reply, /forked/);
  assert.match(reply, /^own/m);
  assert.match(await notebook.rewind({ before: "c2" }), /Restored: big\./);
});

rewindTest("an interrupt leaves a rewind either undone or whole", async (notebook) => {
  await notebook.begin([
    `import os, signal, time, numpy as np
kernel = os.getpid()
class Rude(list):
    def __getstate__(self):
        if os.path.exists('fetching') and open('/proc/self/comm').read() == 'notebench-past\\n':
            os.remove('fetching'); os.kill(kernel, signal.SIGINT)
        return 1
    def __setstate__(self, state):
        for _ in range(int(open('loading').read())): signal.raise_signal(signal.SIGINT)
a, rude, z = [0], Rude([np.zeros(1_000_000)]), [0]`,
  ]);
  const change = () => notebook.run("a[0] = z[0] = rude[0][0] = 1; new = 1");
  const look = () => notebook.value("a[0], rude[0][0], z[0], 'new' in globals()");
  await change();
  notebook.write("fetching", "");
  assert.match((await notebook.agent.try("rewind_kernel", { path: notebook.path })).text, /was interrupted/);
  assert.equal(await look(), "1 1.0 1 True");

  notebook.write("loading", "1");
  assert.match(await notebook.rewind(), /Restored: a, rude, z\. Removed: new\./);
  assert.equal(await look(), "0 0.0 0 False");

  await change();
  notebook.write("loading", "2");
  assert.match(await notebook.rewind(), /Restored: a, z\. Removed: new\.[^]*rude \(loading it was interrupted/);
  assert.equal(await look(), "0 1.0 0 False");
});

rewindTest("widgets stay alive through a rewind, and are named if they have changed", async (notebook) => {
  await notebook.begin([
    `import ipywidgets
slider = ipywidgets.IntSlider(1); seen = []; model = slider.model_id
def note(change): seen.append(change.new)
slider.observe(note, 'value'); display(slider)`,
    "form = {'slider': slider, 'n': 0}; count = 0",
  ]);
  await notebook.run("count = 1");
  assert.doesNotMatch(await notebook.rewind(), /Not restored/);

  await notebook.run("slider.value = 5; count = 2");
  const reply = await notebook.rewind();
  assert.match(reply, /Restored: .*count, .*seen\./);
  assert.match(reply, /Not restored: .*slider \(it holds an ipywidgets\.IntSlider; cell \[0\] id=c0 makes it\)/);
  assert.equal(await notebook.value("slider.value, form['slider'] is slider, seen, count"), "5 True [] 0");
  assert.equal((await notebook.states())[3], "stale");

  await notebook.rewind(undoIn(await notebook.rewind({ before: "c0" })));
  await notebook.call("run_code", { code: "del slider; form = None", discard: true });
  await notebook.run("slider.value = 6");
  assert.equal(await notebook.value("slider.model_id == model, form['slider'] is slider, seen"), "True True [6]");
}, (box) => box.agent({ env: { NOTEBENCH_STRICT_OBSERVER: "1" } }));
