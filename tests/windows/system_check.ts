/** Where Windows differs. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { notebook } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { agentTest, COMMAND, isAlive, productTest, until } from "../support/product.ts";

productTest("kernels outlast the client that started the host, though it ends its job", async (box) => {
  const command = [PYTHON, join(import.meta.dirname, "client_with_job.py"), ...COMMAND];
  const first = await box.agent({ command });
  const path = box.write("n.ipynb", notebook([]));
  await first.run(path, "x = 41");
  const second = await box.agent();
  const [{ pid: host }, client] = [await box.status(), first.transport.pid];
  await first.close();
  await until(() => !isAlive(client));
  assert.match(await second.call("run_code", { path, code: "x + 1" }), /^42$/m);
  assert.equal((await box.status()).pid, host);
});

agentTest("a kernel shares the host's console, which has no window", async ({ box, agent, path }) => {
  await agent.run(
    path,
    `import ctypes
kernel32, members = ctypes.windll.kernel32, (ctypes.c_uint * 16)()
kernel32.GetConsoleProcessList(members, 16)
print(${(await box.status()).pid} in members, kernel32.GetConsoleWindow())`,
  );
  assert.equal(box.shown(path, 0), "True 0\n");
});

agentTest("an interrupt ends an await, a sleep, a loop and a command", async ({ agent, path }) => {
  await agent.run(path, "import asyncio, time");
  const sleeper = `!python -c "import time; print('started'); time.sleep(999)"`;
  const waits = ["await asyncio.sleep(999)", "time.sleep(999)", "while True: pass"];
  for (const source of [...waits.map((wait) => `print("started", flush=True)\n${wait}`), sleeper]) {
    await agent.start(path, source);
    let reply = await agent.call("interrupt_kernel", { path });
    await until(
      async () => /KeyboardInterrupt|\(interrupted/.test(reply += await agent.call("wait_for_run", { path })),
      source,
    );
  }
});

agentTest("what programs print is decoded, and a child Python keeps its own encoding", async ({ box, agent, path }) => {
  const child = (code) => `[sys.executable, "-c", "${code}"]`;
  await agent.run(
    path,
    "!echo é",
    `!python -c "print('é\\u4e2d')"`,
    "word = 'é'\nlines = !echo {word}\nprint(lines)",
    `import subprocess, sys\nprint(subprocess.check_output(${child("print('é')")}, text=True), end="")`,
    `subprocess.run(${child("print('é\\\\u4e2d')")}, check=True);`,
    "import os\nos.write(1, 'é中\\n'.encode());",
    "!exit 3\nprint(_exit_code)",
  );
  assert.deepEqual(
    box.cells(path).map((_, at) => box.shown(path, at).trim()),
    ["é", "é中", "['é']", "é", "é\\u4e2d", "é中", "3"],
  );
});

productTest("kernelspecs in %PROGRAMDATA% count only where Jupyter's would", async (box) => {
  box.write("shared/jupyter/kernels/planted/kernel.json", { argv: [PYTHON], language: "python" });
  const listed = async (env) => {
    const agent = await box.agent({
      env: { ...env, PROGRAMDATA: box.path("shared"), ProgramData: box.path("shared") },
    });
    return (await agent.call("kernel_status", { path: box.write("n.ipynb", notebook([])) })).includes("planted");
  };
  assert.equal(await listed({}), false);
  assert.equal(await listed({ JUPYTER_USE_PROGRAMDATA: "Off" }), false);
  assert.equal(await listed({ JUPYTER_USE_PROGRAMDATA: "1" }), true);
});

agentTest("a notebook is saved while another program has it open", async ({ box, agent, path }) => {
  // Python opens files without letting others delete or replace them, as do editors and virus scanners.
  await agent.run(path, `held = open("${path}")`);
  await agent.run(path, "6 * 7");
  assert.equal(box.shown(path, 1), "42");
  assert.deepEqual(Array.from(Deno.readDirSync(box.root), ({ name }) => name), [path]);
});

productTest("a file that cells spell in two ways is one file", async (box) => {
  const agent = await box.agent();
  const path = box.write("n.ipynb", notebook([]));
  await agent.run(
    path,
    "from pathlib import Path",
    "Path('Data.txt').write_text('1');",
    "Path('data.TXT').read_text()",
  );
  await agent.edit(path, { op: "update", cellId: box.cells(path)[1].id, source: "Path('Data.txt').write_text('2');" });
  const { cells } = await agent.json("open_notebook", { path });
  assert.notEqual(cells[2].state, "fresh");
  await agent.call("execute_cells", { path, stale: true });
  assert.equal(box.shown(path, 2), "'2'");
});

agentTest("a notebook that clients spell in two ways has one kernel", async ({ box, agent, path }) => {
  await agent.run(path, "x = 42");
  const other = await box.agent({ root: box.root.toUpperCase() });
  assert.match(await other.call("run_code", { path: path.toUpperCase(), code: "x" }), /^42$/m);
});
