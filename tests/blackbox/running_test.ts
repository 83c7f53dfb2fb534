import assert from "node:assert/strict";
import { assertValid, code, gate, notebook } from "../support/notebooks.ts";
import { agentTest, idsIn, productTest, until } from "../support/product.ts";

agentTest("an agent loads a CSV, and gets a table and a plot back in a valid file", async ({ box, agent, path }) => {
  box.write("data.csv", "city,rain\nOslo,763\nLima,16\n");
  const sources = ["import pandas as pd\ndf = pd.read_csv('data.csv')\ndf", "df.plot.bar(x='city');"];
  const operations = sources.map((source) => ({ op: "insert", source }));
  const { text, images } = await agent.try("edit_notebook", { path, operations, run: true });
  assert.match(text, /^Kernel: Python 3.*python(\.exe)?\)\.$[^]*\| 0 \| Oslo \| 763 \|/m);
  assert.equal(images.length, 1);
  await assertValid(box.path(path));
});

agentTest("variables last across calls and edits, and results reach reply and file", async ({ box, agent, path }) => {
  await agent.run(path, "x = 41");
  await agent.edit(path, { op: "insert", source: "# note", type: "markdown" });
  assert.match(await agent.run(path, "x + 1"), /\(ok(, [\d.]+ s)?\)\n42$/);
  assert.deepEqual([box.shown(path, 2), box.cells(path)[2].execution_count], ["42", 2]);
  const before = box.text(path);
  assert.match(await agent.call("run_code", { path, code: "y = x * 2\ny" }), /^82$/m);
  assert.equal(box.text(path), before);
  assert.match(await agent.run(path, "y"), /\(ok(, [\d.]+ s)?\)\n82$/);
  assert.equal(box.cells(path)[3].execution_count, 3);
});

agentTest("a run outlasts its call, sends progress, and is saved with nobody polling", async ({ box, agent, path }) => {
  const cellId = await agent.start(
    path,
    `${gate()}print("middle")\n${gate("end").replace("started", "again")}print("done")`,
  );
  const progress = Promise.withResolvers();
  const cancel = new AbortController();
  const waiting = agent.try("wait_for_run", { path }, { onprogress: progress.resolve, signal: cancel.signal });
  assert.match((await progress.promise).message, /Running 1 of 1/);
  cancel.abort();
  await assert.rejects(waiting);

  assert.match(await agent.call("read_notebook", { path }), /\(running\)[^]*--- output\nstarted/);
  assert.match(await agent.call("kernel_status", { path }), new RegExp(`kernel busy, running ${cellId}.*MB of memory`));
  box.write("go", "");
  await until(() => box.shown(path, 0).includes("again"));
  const more = await agent.call("wait_for_run", { path, timeoutSeconds: 0 });
  assert.match(more, /^Still running.*wait_for_run[^]*\nmiddle\nagain$/);
  assert.doesNotMatch(more, /^started/m);
  assert.match(await agent.call("run_code", { path, code: "6 * 7", timeoutSeconds: 0 }), /queued behind/);
  box.write("end", "");
  await until(() => box.shown(path, 0) === "started\nmiddle\nagain\ndone\n");
  assert.match(await agent.call("wait_for_run", { path }), /\ndone\n[^]*\n42$/);
  assert.match(await agent.call("wait_for_run", { path }), /^Nothing is running/);
});

agentTest("edits made while a cell runs, here and outside, are kept", async ({ box, agent, path }) => {
  await agent.edit(path, { op: "insert", source: "other" });
  await agent.start(path, `${gate()}print("done")`);
  box.write(path, box.text(path).replace('"other"', '"changed outside"'));
  await agent.edit(path, { op: "insert", source: "top", index: 0 });
  box.write("go", "");
  await agent.call("wait_for_run", { path });
  assert.deepEqual(box.sources(path).slice(0, 2), ["top", "changed outside"]);
  assert.equal(box.shown(path, 2), "started\ndone\n");
});

agentTest("outputs that cannot be saved are reported, kept, and saved later", async ({ box, agent, path }) => {
  await agent.start(path, `${gate()}print("precious")`);
  const good = box.text(path);
  box.write(path, good.slice(0, 50));
  box.write("go", "");
  assert.match(await agent.refused("save_failed", "wait_for_run", { path }), /cut short[^]*precious/);
  assert.equal(box.text(path), good.slice(0, 50));
  box.write(path, good);
  await agent.call("wait_for_run", { path });
  assert.equal(box.shown(path, 0), "started\nprecious\n");
});

agentTest(
  "a dead kernel is reported with its status, and the next is announced as new",
  async ({ box, agent, path }) => {
    await agent.run(path, "x = 1");
    const fatal = "open('deaths', 'a', 1).write('x\\n'); import os; os._exit(1)";
    const operations = [fatal, "x"].map((source) => ({ op: "insert", source }));
    const death = await agent.refused("kernel_died", "edit_notebook", { path, operations, run: true });
    assert.match(death, /exited with status 1.*variables are gone[^]*Not run: cell \[2\]/);
    assert.match(await agent.call("kernel_status", { path }), /kernel dead/);
    assert.match(await agent.call("run_code", { path, code: "x" }), /New kernel.*status 1[^]*NameError/);

    Deno.kill(Number(/^\d+$/m.exec(await agent.call("run_code", { path, code: "import os; os.getpid()" }))), "SIGKILL");
    await until(async () => (await agent.call("kernel_status", { path })).includes("kernel dead"));
    assert.match(await agent.call("restart_kernel", { path }), /^Restarted[^]*SIGKILL/);
    assert.equal(box.text("deaths"), "x\n");
  },
);

agentTest(
  "interrupt stops each kind of wait, keeps variables and output, and drops the queue",
  async ({ box, agent, path }) => {
    await agent.run(path, "import asyncio, time\nx = 1");
    assert.match(await agent.call("interrupt_kernel", { path }), /Nothing was running/);
    for (const wait of ["while True: pass", "time.sleep(999)", "await asyncio.sleep(999)", "!sleep 999"]) {
      await agent.start(path, `print("started")\n${wait}`);
      await agent.call("run_code", { path, code: "x = 2", timeoutSeconds: 0 });
      assert.match(await agent.call("interrupt_kernel", { path }), /^Interrupted[^]*Not run: the scratch code/, wait);
      assert.match(box.shown(path, -1), /^started\n/);
      assert.match(await agent.call("run_code", { path, code: "x" }), /^1$/m);
    }
    assert.match(await agent.call("wait_for_run", { path }), /^Nothing is running/);
  },
);

agentTest("code that ignores an interrupt is named, and restart ends it", async ({ agent, path }) => {
  await agent.start(
    path,
    "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nprint('started')\ntime.sleep(999)",
  );
  const waiting = agent.try("wait_for_run", { path });
  assert.match(await agent.call("interrupt_kernel", { path }), /ignored the interrupt.*restart_kernel/);
  assert.match(await agent.call("restart_kernel", { path }), /^Restarted/);
  assert.match((await waiting).text, /^kernel_died: The kernel was restarted/);
  assert.match(await agent.call("restart_kernel", { path, stop: true }), /shut down/);
  assert.match(await agent.call("kernel_status", { path }), /no kernel/);
});

productTest("run all stops at a failure, and names it and the cells not run", async (box) => {
  const agent = await box.agent();
  const failures = {
    "%nosuchmagic": "UsageError",
    "1/0": "ZeroDivisionError",
    "import sys; sys.exit(1)": "SystemExit",
  };
  for (const [source, name] of Object.entries(failures)) {
    const path = box.write("n.ipynb", notebook([code("x = 1"), code(source), code("x = 2")]));
    const text = await agent.call("execute_cells", { path, all: true });
    assert.match(text, new RegExp(`^Stopped: cell \\[1\\] id=c1 failed with ${name}[^]*Not run: cell \\[2\\] id=c2`));
    assert.ok(!text.includes("\x1b"));
    assert.match(await agent.call("run_code", { path, code: "x" }), /^1$/m);
  }
  const path = "n.ipynb";
  assert.match(
    await agent.call("execute_cells", { path, all: true, stopOnError: false }),
    /^Ran 3 cells, of which 1 failed/,
  );
  assert.match(await agent.call("restart_kernel", { path, runAll: true }), /^Restarted[^]*id=c0 \(ok/);
  assert.match(await agent.call("read_notebook", { path }), /id=c0 \S+ count=1/);
  await agent.refused("invalid_arguments", "execute_cells", { path });
  await agent.refused("not_found", "execute_cells", { path, cellIds: ["c0", "nope"] });
});

agentTest("progress bars are stored and shown as their last state", async ({ box, agent, path }) => {
  const text = await agent.run(path, 'for i in range(1000): print(f"\\r{i}", end="", flush=True)');
  assert.match(text, /\(ok(, [\d.]+ s)?\)\n999$/);
  assert.deepEqual(box.cells(path)[0].outputs, [{ name: "stdout", output_type: "stream", text: ["999"] }]);
  assert.match(await agent.run(path, 'print("\\x1b[31mred\\x1b[0m")'), /\nred$/);
  assert.match(await agent.run(path, "from tqdm.auto import tqdm\nfor _ in tqdm(range(50)): pass"), /100%.*50\/50/);
});

productTest("text outside ASCII survives any locale, in names and outputs", async (box) => {
  const agent = await box.agent({ env: { PYTHONIOENCODING: "cp1252", LC_ALL: "C" } });
  const path = "数据 1.ipynb";
  await agent.call("open_notebook", { path, create: true });
  const text = await agent.run(path, 'print("中文 😀" * 50_000)');
  assert.ok(text.includes("中文 😀") && !text.includes("\ufffd"));
  assert.equal(box.shown(path, 0), `${"中文 😀".repeat(50_000)}\n`);
  assert.ok(!box.text(path).includes("\\u"));
});

productTest("code runs in the notebook's folder, also after a restart", async (box) => {
  box.write("sub/data.csv", "cell");
  box.write("sub/helper.py", "word = 'module'");
  const path = box.write("sub/n.ipynb", notebook([code("import helper\nprint(open('data.csv').read(), helper.word)")]));
  const agent = await box.agent();
  assert.match(await agent.call("execute_cells", { path, all: true }), /^cell module$/m);
  assert.match(await agent.call("restart_kernel", { path, runAll: true }), /^cell module$/m);
});

agentTest("input() prompts at once and takes an answer, and raw reads see the end", async ({ box, agent, path }) => {
  assert.match(
    await agent.run(path, 'name = input("name: ")\nimport getpass\nsecret = getpass.getpass()'),
    /Waiting for input.*"name: "/,
  );
  assert.match(await agent.call("wait_for_run", { path, input: "Ada" }), /Waiting for input.*Password/);
  assert.doesNotMatch(await agent.call("wait_for_run", { path, input: "hunter2" }), /hunter2/);
  assert.doesNotMatch(box.text(path), /hunter2/);
  assert.match(await agent.run(path, "import sys\n!cat\n(name, len(secret), sys.stdin.read())"), /\('Ada', 7, ''\)/);
  await agent.refused("invalid_arguments", "wait_for_run", { path, input: "unasked" });
  await agent.run(path, "input()");
  assert.match(await agent.call("interrupt_kernel", { path }), /^Interrupted/);
});

agentTest("native, late and updated output lands in the right cell", async ({ box, agent, path }) => {
  await agent.run(path, 'import os\nos.system("echo a"); os.write(1, b"b\\n");');
  assert.equal(box.shown(path, 0), "a\nb\n");
  const [cellId] = idsIn(await agent.run(path, 'h = display("a", display_id=True)', 'h.update("b")'));
  assert.deepEqual([box.shown(path, 1), box.shown(path, 2)], ["'b'", ""]);
  await agent.edit(path, { op: "clear_outputs", cellId });
  await agent.run(path, 'h.update("c")');
  assert.equal(box.shown(path, 1), "");

  await agent.run(
    path,
    'import threading, time\ndef late():\n  while not os.path.exists("go"): time.sleep(0.01)\n  print("late")\nthreading.Thread(target=late).start()',
  );
  box.write("go", "");
  await until(() => box.shown(path, -1) === "late\n");
  assert.match(await agent.call("wait_for_run", { path }), /^late$/m);
});

agentTest("top-level await works, on one loop that lasts across cells", async ({ agent, path }) => {
  assert.match(await agent.run(path, "import asyncio; await asyncio.sleep(0); 1"), /\n1$/);
  await agent.run(path, "task = asyncio.create_task(asyncio.sleep(0.01, 'slept'))");
  assert.match(await agent.run(path, "await task"), /'slept'$/);
  assert.match(await agent.run(path, "asyncio.run(asyncio.sleep(0))"), /RuntimeError/);
});

productTest("code in another language is never given to Python", async (box) => {
  const metadata = { kernelspec: { name: "ir", display_name: "R", language: "R" } };
  const path = box.write("r.ipynb", notebook([code("open('ran', 'w')")], { metadata }));
  const before = box.text(path);
  await (await box.agent()).refused("kernel_unavailable", "execute_cells", { path, all: true });
  assert.equal(box.text(path), before);
  assert.throws(() => box.text("ran"), Deno.errors.NotFound);
});

productTest("a run takes each cell as it is on disk when its turn comes", async (box) => {
  const path = box.write("n.ipynb", notebook([code(gate()), code("print('old')"), code("open('ran', 'w')")]));
  const agent = await box.agent();
  const running = agent.call("execute_cells", { path, all: true });
  await until(() => box.shown(path, 0) === "started\n");
  box.write(path, notebook([code(`${gate()}# edited`), code("print('new')")]));
  box.write("go", "");
  assert.match(await running, /id=c2 .*skipped: deleted/);
  assert.deepEqual((await running).match(/id=\S+(?=.*from its code before an edit)/g), ["id=c0"]);
  assert.equal(box.shown(path, 1), "new\n");
  assert.equal((await agent.json("read_notebook", { path })).cells[0].state, "edited since it ran");
  assert.throws(() => box.text("ran"), Deno.errors.NotFound);
});

agentTest("a run that waits behind a kernel's death is told that variables are gone", async ({ box, agent, path }) => {
  await agent.start(path, `${gate()}os._exit(3)`);
  const other = await box.agent();
  await other.call("run_code", { path, code: "1", timeoutSeconds: 0 });
  box.write("go", "");
  assert.doesNotMatch(await other.refused("kernel_died", "wait_for_run", { path }), /are kept/);
});

agentTest("a switch to a kernel that does not start keeps the one that works", async ({ box, agent, path }) => {
  await agent.run(path, "x = 1");
  Deno.chmodSync(box.path(box.write("python", "#!/bin/sh\nexit 1\n")), 0o755);
  await agent.refused("kernel_unavailable", "restart_kernel", { path, kernel: "./python" });
  assert.match(await agent.call("run_code", { path, code: "x" }), /^1$/m);
  assert.match(await agent.call("restart_kernel", { path }), /^Restarted/);
});

agentTest("scratch code changes no output, and does not swallow a thread's", async ({ box, agent, path }) => {
  const thread =
    'import os, threading, time\ndef late():\n  while not os.path.exists("go"): time.sleep(0.01)\n  print("late")';
  await agent.run(path, 'h = display("a", display_id=True)', `${thread}\nthreading.Thread(target=late).start()`);
  await agent.call("run_code", { path, code: 'h.update("b")' });
  box.write("go", "");
  await until(() => box.shown(path, 1) === "late\n");
  assert.equal(box.shown(path, 0), "'a'");
});

agentTest("a client can stop its own queued run and spare another's cell", async ({ box, agent, path }) => {
  await agent.start(path, `${gate()}print("done")`);
  const other = await box.agent();
  await other.call("run_code", { path, code: "open('ran', 'w')", timeoutSeconds: 0 });
  assert.match(await other.call("interrupt_kernel", { path, onlyMine: true }), /^Interrupted[^]*Not run: the scratch/);
  box.write("go", "");
  assert.match(await agent.call("wait_for_run", { path }), /^Ran 1 cell[^]*done$/);
  assert.throws(() => box.text("ran"), Deno.errors.NotFound);
});
