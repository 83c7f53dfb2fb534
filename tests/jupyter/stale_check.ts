import assert from "node:assert/strict";
import { join } from "node:path";
import { code, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { Tab, waitFor } from "./kernel_bystanders.ts";
import { Jupyter } from "./rig.ts";

productTest("what a person runs on a shared kernel counts as a change, or as a run of its cell", async (box) => {
  const jupyter = await Jupyter.start();
  box.cleanUps.push(() => jupyter.stop());
  const cells = ["x = [input]", "y = len(x)", "z = 0"].map((source) => code(source));
  Deno.writeTextFileSync(join(jupyter.root, "n.ipynb"), JSON.stringify(notebook(cells)));
  using tab = await Tab.open(jupyter, "n.ipynb");
  const agent = await box.agent();
  await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  box.cleanUps.push(() => agent.call("disconnect_server", { server: "lab" }));
  const path = "lab://n.ipynb";
  const become = (...states) =>
    until(
      async () => (await agent.json("open_notebook", { path })).cells.every(({ state }, at) => state === states[at]),
      states.join(),
    );
  await agent.call("execute_cells", { path, all: true });

  await tab.run("x.append(2)");
  await become("stale", "stale", "fresh");
  await tab.run("x = [input]");
  await become("fresh", "fresh", "fresh");
  await tab.run("y = 5");
  await become("fresh", "stale", "fresh");
  assert.match(await agent.call("execute_cells", { path, stale: true }), /not computed again: y\./);

  // The person's code waits in the kernel's own queue, ahead of anything that the host could send after the trial.
  await tab.run("rows = [1]");
  const trial = `rows.clear(); print("started", flush=True)\n${waitFor("discard")}`;
  let told = await agent.call("run_code", { path, code: trial, discard: true, timeoutSeconds: 0 });
  await until(async () => /^started$/m.test(told += await agent.call("wait_for_run", { path, timeoutSeconds: 0.05 })));
  const queued = tab.run("kept = len(rows)");
  Deno.writeTextFileSync(join(jupyter.root, "discard"), "");
  await queued;
  assert.match(await agent.call("wait_for_run", { path }), /^Discarded: the variables are as they were/m);
  assert.match(await agent.call("run_code", { path, code: "print(kept, len(rows))" }), /^1 1$/m);
  assert.match(await agent.call("kernel_status", { path }), /cannot fork[^]*before the scratch code "kept = /);

  const theirs = await tab.start(waitFor("go"));
  assert.match(await agent.edit(path, { op: "update", cellId: "c0", source: "x = []" }), /^Now stale: cell \[1\]/m);
  Deno.writeTextFileSync(join(jupyter.root, "go"), "");
  await theirs.reply();
  await become("edited since it ran", "stale", "fresh");
});

productTest("on joining a person's kernel, only what is known is said of their cells", async (box) => {
  const jupyter = await Jupyter.start();
  box.cleanUps.push(() => jupyter.stop());
  const cells = [code("x = [21]", { execution_count: 1 }), code("y = 1", { execution_count: 9 }), code("z = 2")];
  Deno.writeTextFileSync(join(jupyter.root, "n.ipynb"), JSON.stringify(notebook(cells)));
  using tab = await Tab.open(jupyter, "n.ipynb");
  await tab.run("x = [21]");
  const reader = await box.agent({ args: ["--read-only"] });
  await reader.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "seen" });
  Deno.copyFileSync(join(jupyter.root, "n.ipynb"), join(jupyter.root, "closed.ipynb"));
  const readerSees = async (path) =>
    (await reader.json("open_notebook", { path })).cells.map(({ state, caveat }) => caveat?.kind ?? state);
  assert.deepEqual(await readerSees("seen://n.ipynb"), ["unobserved", "unobserved", "never run"]);
  assert.equal((await readerSees("seen://closed.ipynb"))[0], "not run on this kernel");

  const agent = await box.agent();
  await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  box.cleanUps.push(() => agent.call("disconnect_server", { server: "lab" }));
  const path = "lab://n.ipynb";
  const outline = async () =>
    (await agent.json("open_notebook", { path })).cells.map(({ state, caveat }) => [state, caveat?.kind].join());
  // Which caveat it has depends on how soon the kernel tells what it has run.
  assert.match((await outline())[0], /^ran,/);
  Deno.copyFileSync(join(jupyter.root, "n.ipynb"), join(jupyter.root, "read.ipynb"));
  using other = await Tab.open(jupyter, "read.ipynb");
  await other.run("x = [21]");
  assert.match(await agent.call("read_notebook", { path: "lab://read.ipynb" }), /^\[0\].* \(ran\b/m);
  assert.doesNotMatch(await agent.run(path, "print(x[0] * 2)"), /stale|No cell above/);
  assert.deepEqual(await outline(), ["ran,joined", "not run on this kernel,", "never run,", "ran,upstream"]);
  await agent.call("execute_cells", { path, stale: true });
  assert.deepEqual(await outline(), Array(4).fill("fresh,"));
});
