/** A kernel on a real server, through a network that fails. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { JupyterConnection } from "../../server/kernels/remote/server/connection.ts";
import { serverKernels } from "../../server/kernels/remote/mod.ts";
import { until } from "../support/product.ts";
import { FlakyProxy, Tab, waitFor } from "./kernel_bystanders.ts";
import { checkRequestsAndComms, startCell } from "./kernel_cells.ts";
import { Jupyter, sharedJupyter } from "./rig.ts";

const server = sharedJupyter();

async function scene(path, jupyter) {
  jupyter ??= await server();
  const proxy = new FlakyProxy(jupyter.url);
  const connection = new JupyterConnection(proxy.url, jupyter);
  const launch = () =>
    serverKernels(connection, path).launch({ path, metadata: {}, language: "python" }, { onProgress() {} });
  const kernel = await launch();
  const model = async () => (await jupyter.api("GET", "sessions")).find((one) => one.path === path).kernel;
  const run = async (code) => {
    const cell = startCell(kernel, code);
    await cell.reply;
    return cell.shown;
  };
  return {
    jupyter,
    proxy,
    connection,
    launch,
    model,
    kernel,
    run,
    touch: (name) => Deno.writeTextFileSync(join(jupyter.root, name), ""),
    /** Runs code whose end falls into an outage. */
    async endUnseen(name, ending) {
      const cell = startCell(kernel, `runs += 1; print("before", flush=True)\n${waitFor(name)}\n${ending}`);
      await cell.untilPrinted("before");
      const { connections } = await model();
      proxy.cut({ staysDown: true });
      await until(async () => (await model()).connections < connections);
      this.touch(name);
      await until(async () => (await model()).execution_state === "idle");
      proxy.isDown = false;
      return { reply: await cell.reply, shown: cell.shown };
    },
    async [Symbol.asyncDispose]() {
      await kernel.shutdown();
      proxy[Symbol.dispose]();
    },
  };
}

const GAP = /^stderr: \[notebench: The connection .* output may be missing/;

Deno.test("a dropped socket loses no end and runs nothing twice", async (t) => {
  await using it = await scene("drop.ipynb");
  const { kernel, proxy } = it;
  const others = [];
  kernel.onOthersCode((code) => others.push(code));
  await it.run("runs = 0");
  await startCell(kernel, 'print("scratch")', { storeHistory: false }).reply;

  await t.step("the server keeps the messages for its only client", async () => {
    const { reply, shown } = await it.endUnseen("a", 'print("after"); runs');
    assert.deepEqual([reply.status, shown], ["ok", ["stdout: before\nafter\n", "execute_result: 1"]]);
    assert.deepEqual(others, []);
  });

  for (const [direction, what, runs] of [["up", "a request that never arrived", 2], ["down", "an unheard run", 3]]) {
    await t.step(`${what} runs once`, async () => {
      proxy.loses = direction;
      const cell = startCell(kernel, `runs += 1; open("${direction}", "w").close(); print("ran"); runs`);
      await until(() =>
        direction === "up" ? proxy.lostBytes > 200 : Deno.stat(join(it.jupyter.root, "down")).catch(() => {})
      );
      proxy.cut();
      assert.equal((await cell.reply).status, "ok");
      assert.deepEqual(cell.shown.filter((one) => !GAP.test(one)).sort(), [`execute_result: ${runs}`, "stdout: ran\n"]);
    });
  }

  await t.step("beside JupyterLab, for which nothing is kept, the end comes from IPython's history", async () => {
    using tab = await Tab.open(it.jupyter, "drop.ipynb");
    const { reply, shown } = await it.endUnseen("b", 'print("after"); 1/0');
    assert.equal(reply.ename, "ZeroDivisionError");
    assert.deepEqual(shown.slice(0, 2), ["stdout: before\nafter\n", "error: ZeroDivisionError"]);
    assert.match(shown[2], GAP);
    await tab.run("runs *= 10");
    assert.deepEqual(await it.run("runs"), ["execute_result: 40"]);
    assert.equal(others.at(-1), "runs *= 10");
    proxy.cut({ staysDown: true });
    await tab.run("unseen = True");
    proxy.isDown = false;
    await until(() => others.at(-1) === undefined);
  });

  await t.step("scratch code, which has no history, is in doubt and not sent again", async () => {
    proxy.loses = "up";
    const cell = startCell(kernel, "runs += 1", { storeHistory: false });
    await until(() => proxy.lostBytes > 200);
    proxy.cut();
    assert.match((await cell.reply).evalue, /not known whether this code ran/);
    assert.deepEqual(await it.run("runs"), ["execute_result: 40"]);
  });
});

/** Until it is disposed of, the product in this process finds each millisecond to last a second. */
function hurryClock() {
  const [now, started] = [performance.now.bind(performance), performance.now()];
  performance.now = () => started + (now() - started) * 1000;
  return { [Symbol.dispose]: () => delete performance.now };
}

Deno.test("a kernel that outlives an outage or a refused token is rejoined, with its variables", async () => {
  await using it = await scene("outage.ipynb");
  const { kernel, proxy, connection } = it;
  const cell = startCell(kernel, `kept = 42; print("before", flush=True)\n${waitFor("back")}\nprint("after")`);
  await cell.untilPrinted("before");
  {
    using _ = hurryClock();
    proxy.cut({ staysDown: true });
    await assert.rejects(cell.reply, { code: "server_unreachable", message: /is lost, and this code may still be/ });
    await assert.rejects(it.run("kept = 0"), { code: "server_unreachable", message: /this code was not sent/ });
  }
  assert.deepEqual([kernel.isBusy, /out of reach/.test(kernel.description)], [true, true]);

  connection.takeCredentials(new JupyterConnection(proxy.url, { token: "expired" }));
  proxy.isDown = false;
  // An attempt that was under way may yet fail for the earlier reason.
  await until(() => it.run("kept = 0").catch(({ code }) => code === "server_refused"));
  connection.takeCredentials(new JupyterConnection(proxy.url, it.jupyter));
  await until(() => !/out of reach/.test(kernel.description));
  it.touch("back");
  await cell.untilPrinted("after");
  assert.deepEqual(await it.run("kept"), ["execute_result: 42"]);

  // One that was to be shut down meanwhile does not come back as the new one.
  proxy.cut({ staysDown: true });
  await kernel.shutdown();
  await until(async () => (await it.model()).connections === 0);
  proxy.isDown = false;
  const next = await it.launch();
  const asked = startCell(next, '"kept" in dir()');
  await asked.reply.finally(() => next.shutdown());
  assert.deepEqual(asked.shown, ["execute_result: False"]);
});

Deno.test("a suspended server fails what needs it, with nothing sent, until it is resumed", async () => {
  await using it = await scene("suspended.ipynb");
  const { connection, jupyter: { child } } = it;
  await it.run("kept = 42");
  child.kill("SIGSTOP");
  try {
    using _ = hurryClock();
    const silent = { code: "server_unreachable", message: /has not answered for \d+ s, as when it is suspended/ };
    await assert.rejects(connection.json("GET", "api/sessions"), silent);
    await assert.rejects(it.run("kept = 0"), silent);
  } finally {
    child.kill("SIGCONT");
  }
  await until(() => !/out of reach/.test(it.kernel.description));
  assert.deepEqual(await it.run("kept"), ["execute_result: 42"]);
});

Deno.test("requests and binary buffers pass, and what the rate limit drops is said", async () => {
  await using it = await scene("limits.ipynb");
  await checkRequestsAndComms(it.kernel);
  const shown = await it.run('print("x" * 4_000_000, flush=True); 1/0');
  assert.match(shown[0], /^stderr: IOPub data rate exceeded/);
  assert.ok(shown.includes("error: ZeroDivisionError"));
  assert.match(shown.at(-1), /\[notebench: The server's rate limit dropped part of this output/);
  await assert.rejects(it.run(`"${"y".repeat(11e6)}"`), { code: "too_large" });
  assert.deepEqual(await it.run("1 + 1"), ["execute_result: 2"]);
});

Deno.test("a server that is restarted during a run is noticed", async () => {
  const next = await server();
  await using doomed = await Jupyter.start({ token: next.token });
  await using it = await scene("restart.ipynb", doomed);
  const cell = startCell(it.kernel, `print("started", flush=True)\n${waitFor("never")}`);
  const failure = assert.rejects(cell.reply, { code: "kernel_died", message: /or the server was restarted/ });
  await cell.untilPrinted("started");
  await doomed.kill();
  it.proxy.target = next.url;
  await failure;
});
