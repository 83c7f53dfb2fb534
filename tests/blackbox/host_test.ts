import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assertPrivate } from "../support/modes.ts";
import { code, gate, notebook } from "../support/notebooks.ts";
import { agentTest, idsIn, isAlive, productTest, until } from "../support/product.ts";

const numbersIn = (text) => text.match(/^\d+$/gm).map(Number);

productTest("agents that start at the same instant share one host, each within its own root", async (box) => {
  const path = box.write("sub/n.ipynb", notebook([]));
  box.write("top.ipynb", notebook([]));
  Deno.symlinkSync(box.path(path), box.path("link.ipynb"));
  const [outer, inner, reader] = await Promise.all([
    box.agent(),
    box.agent({ root: box.path("sub") }),
    box.agent({ args: ["--read-only"] }),
    box.agent(),
    box.agent(),
  ]);
  assert.equal((await box.status()).clients.length, 5);
  await outer.run("link.ipynb", "x = 41");
  await outer.call("run_code", { path: "top.ipynb", code: "1" });
  assert.match(await inner.call("run_code", { path: "n.ipynb", code: "x + 1" }), /^42$/m);
  await inner.refused("outside_root", "open_notebook", { path: "../top.ipynb" });
  assert.doesNotMatch(await inner.call("kernel_status"), /top\.ipynb/);
  assert.match(await reader.call("read_notebook", { path }), /x = 41/);
  await reader.refused("read_only", "run_code", { path, code: "x = 0" });
});

productTest("a kernel gets the environment of the client that started it, without the token", async (box) => {
  await box.agent({ env: { WHO: "first", ONLY_FIRST: "1" } });
  const second = await box.agent({ env: { WHO: "second", NOTEBENCH_TOKEN: "secret" } });
  const path = box.write("n.ipynb", notebook([]));
  const code = "import os; [os.environ.get(name) for name in ('WHO', 'ONLY_FIRST', 'NOTEBENCH_TOKEN')]";
  assert.match(await second.call("run_code", { path, code }), /\['second', None, None\]/);
});

agentTest("an agent that restarts finds its kernel, and its run, as it left them", async ({ box, agent, path }) => {
  await agent.start(path, `x = 41\n${gate()}x + 1`);
  await agent.close();
  const again = await box.agent();
  const waiting = again.call("wait_for_run", { path });
  await again.call("kernel_status");
  box.write("go", "");
  assert.match(await waiting, /^started\n42$/m);
  assert.match(await again.call("run_code", { path, code: "x" }), /^41$/m);
});

productTest("parallel calls from two agents each land in their own notebook, beside a busy one", async (box) => {
  const paths = ["a.ipynb", "b.ipynb"].map((name) => box.write(name, notebook([])));
  const agents = await Promise.all([box.agent(), box.agent()]);
  await agents[0].start(paths[0], "print('started'); import time; time.sleep(999)");
  const numbers = [...Array(20).keys()];
  for (const senders of [[agents[0]], agents]) {
    await Promise.all(
      numbers.map((at) => senders[(at >> 1) % senders.length].edit(paths[at % 2], { op: "insert", source: `${at}` })),
    );
    for (const side of [0, 1]) {
      const added = box.sources(paths[side]).slice(-10).map(Number).sort((a, b) => a - b);
      assert.deepEqual(added, numbers.filter((at) => at % 2 === side));
    }
  }
  assert.match(await agents[1].call("run_code", { path: paths[1], code: "'free'" }), /'free'/);
  assert.match(await agents[1].call("kernel_status", { path: paths[0] }), /kernel busy/);
});

productTest("two hosts that write one file at once lose nothing", async (box) => {
  const path = box.write("n.ipynb", notebook([]));
  const agents = await Promise.all([box.agent(), box.agent({ env: { NOTEBENCH_HOME: join(box.folder, "other") } })]);
  await Promise.all([...Array(100).keys()].map((at) => agents[at % 2].edit(path, { op: "insert", source: `${at}` })));
  assert.equal(new Set(box.sources(path)).size, 100);
  assert.equal(box.cells(path).length, 100);
});

agentTest(
  "when the host is killed, calls in flight fail once and the next finds a new kernel",
  async ({ box, agent, path }) => {
    await agent.run(path, "x = 1");
    const inFlight = agent.try("run_code", {
      path,
      code: "open('runs', 'a', 1).write('x\\n'); import time; time.sleep(999)",
    });
    await until(() => existsSync(box.path("runs")) && box.text("runs") !== "");
    await agent.edit(path, { op: "insert", source: "acknowledged" });
    await box.killHost();
    assert.match((await inFlight).text, /^host_unavailable: .*not repeated/);
    assert.match(await agent.call("run_code", { path, code: "x" }), /Kernels are new[^]*NameError/);
    assert.deepEqual(box.sources(path), ["x = 1", "acknowledged"]);
    assert.equal(box.text("runs").trim(), "x");
    assert.equal((await box.status()).clients[0].name, "test-agent");
  },
);

agentTest("a stale or damaged runtime file is harmless, and its port is left alone", async ({ box, agent, path }) => {
  let contacted = false;
  const stranger = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  stranger.accept().then(() => contacted = true, () => {});
  const folder = join(box.home, "run");
  const file = join(folder, [...Deno.readDirSync(folder)].find(({ name }) => /^host-.*json$/.test(name)).name);
  assertPrivate(file);
  const stale = JSON.stringify({ ...JSON.parse(Deno.readTextFileSync(file)), port: stranger.addr.port, pid: Deno.pid });
  for (const content of [stale, "{", ""]) {
    await box.killHost();
    Deno.writeTextFileSync(file, content);
    assert.equal((await box.status()).running, false);
    await agent.call("open_notebook", { path });
  }
  stranger.close();
  assert.equal(contacted, false);
});

agentTest("the host tells a connection without its secret nothing", async ({ box }) => {
  const folder = join(box.home, "run");
  const file = [...Deno.readDirSync(folder)].find(({ name }) => /^host-.*json$/.test(name)).name;
  const { port } = JSON.parse(Deno.readTextFileSync(join(folder, file)));
  const connection = await Deno.connect({ hostname: "127.0.0.1", port });
  await connection.write(new TextEncoder().encode('guess\n{"role":"stop"}\n'));
  assert.equal(await new Response(connection.readable).text(), "");
  assert.equal((await box.status()).running, true);
});

const CHILDREN = `import os, subprocess, sys
print(os.getpid())
print(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(999)"]).pid)`;

agentTest("kernels and their children end with a host that is killed", async ({ box, agent, path }) => {
  const pids = numbersIn(await agent.run(path, CHILDREN));
  await agent.start(path, "print('started')\nwhile True: pass");
  assert.deepEqual(pids.map(isAlive), [true, true]);
  await box.killHost();
  await until(() => !pids.some(isAlive));
});

productTest("a host with no client finishes its run, and then ends with its kernels", async (box) => {
  const agent = await box.agent({ env: { NOTEBENCH_IDLE_SECONDS: "0" } });
  const path = box.write("n.ipynb", notebook([]));
  const pids = [(await box.status()).pid, ...numbersIn(await agent.run(path, CHILDREN))];
  await agent.start(path, `${gate()}print("done")`);
  await agent.close();
  await until(async () => (await box.status()).clients.length === 0);
  box.write("go", "");
  await until(() => !pids.some(isAlive));
  assert.equal(box.shown(path, 1), "started\ndone\n");
});

productTest("a host with no kernel ends with its last client", async (box) => {
  const agent = await box.agent({ env: { NOTEBENCH_IDLE_SECONDS: "600" } });
  const { pid } = await box.status();
  await agent.close();
  await until(() => !isAlive(pid));
});

agentTest("status shows the host, and stop ends it with the output so far saved", async ({ box, agent, path }) => {
  const [kernel] = numbersIn(await agent.run(path, CHILDREN));
  await agent.start(path, "print('started')\nwhile True: pass");
  assert.match((await box.cli("status")).stdout, /1 client\n {2}test-agent.*\n1 kernel\n.*n\.ipynb: kernel busy/);
  assert.match((await box.cli("stop")).stdout, /Stopped the host and 1 kernel/);
  assert.equal(isAlive(kernel), false);
  assert.equal(box.shown(path, 1), "started\n");
  assert.match((await box.cli("status")).stdout, /No host/);
});

productTest("a file is wholly old or wholly new, however the host is killed while saving it", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: "x".repeat(20e6) }];
  const real = box.write("real/n.ipynb", notebook([code("big", { outputs })]));
  Deno.chmodSync(box.path(real), 0o640);
  Deno.symlinkSync(box.path(real), box.path("n.ipynb"));
  const agent = await box.agent();
  const acknowledged = [];
  for (let round = 1; round <= 3; round++) {
    await agent.call("open_notebook", { path: "n.ipynb" });
    const { pid } = await box.status();
    const watcher = Deno.watchFs(box.path("real"));
    const edits = [...Array(12).keys()].map(async (at) => {
      const source = `${round}.${at}`;
      const { isError } = await agent.try("edit_notebook", { path: "n.ipynb", operations: [{ op: "insert", source }] });
      if (!isError) acknowledged.push(source);
    });
    let saves = 0;
    for await (const { kind } of watcher) if (kind === "create" && ++saves === round) break;
    box.cells(real);
    Deno.kill(pid, "SIGKILL");
    await Promise.all(edits);
    await until(() => !isAlive(pid));
    await agent.noticeHostLoss();
    assert.deepEqual(acknowledged.filter((source) => !box.sources(real).includes(source)), []);
  }
  await agent.edit("n.ipynb", { op: "insert", source: "last" });
  assert.ok(Deno.lstatSync(box.path("n.ipynb")).isSymlink);
  assert.equal(Deno.statSync(box.path(real)).mode & 0o777, 0o640);
  assert.deepEqual([...Deno.readDirSync(box.path("real"))].map(({ name }) => name), ["n.ipynb"]);
});

agentTest("streaming output is saved as it comes, at most once a second", async ({ box, agent, path }) => {
  const source = [
    "import os, time",
    "for n in range(300): print(n, flush=True)",
    "while not os.path.exists('go'): print('more', flush=True); time.sleep(0.002)",
  ].join("\n");
  const cellIds = idsIn(await agent.edit(path, { op: "insert", source }));
  const watcher = Deno.watchFs(box.root);
  const started = performance.now();
  const running = agent.call("execute_cells", { path, cellIds });
  await until(() => box.shown(path, 0).includes("more"));
  box.write("go", "");
  await running;
  const seconds = (performance.now() - started) / 1000;
  box.write("end", "");
  let saves = 0;
  for await (const { kind, paths } of watcher) {
    if (paths[0] === box.path("end")) break;
    if (kind === "create" && paths[0].endsWith(".tmp")) saves++;
  }
  assert.ok(saves >= 1 && saves <= 2 + seconds, `${saves} saves in ${seconds} s`);
});
