/** Whose kernel it is, through the tools, on a real server where a person works too. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { productTest, until } from "../support/product.ts";
import { Tab, waitFor } from "./kernel_bystanders.ts";
import { sharedJupyter } from "./rig.ts";

const server = sharedJupyter();

async function scene(box, name) {
  const [jupyter, agent] = await Promise.all([server(), box.agent()]);
  await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  const kernelOf = async () => (await jupyter.api("GET", "sessions")).find(({ path }) => path === name)?.kernel;
  return { jupyter, agent, path: `lab://${name}`, kernelOf };
}

productTest("the person's kernel is joined, spared and never shut down", async (box) => {
  const { jupyter, agent, path, kernelOf } = await scene(box, "theirs.ipynb");
  using tab = await Tab.open(jupyter, "theirs.ipynb");
  await tab.run("x = 41");
  await agent.call("open_notebook", { path, create: true });
  assert.match(await agent.run(path, "x + 1"), /shared with JupyterLab[^]*^42$/m);

  const theirs = await tab.start(`${waitFor("go")}\nx = "finished"`);
  await until(async () => /kernel busy/.test(await agent.call("kernel_status", { path })));
  const behind = (source) =>
    agent.call("edit_notebook", { path, run: true, timeoutSeconds: 0, operations: [{ op: "insert", source }] });
  await behind("withdrawn = True");
  assert.match(await agent.call("interrupt_kernel", { path }), /JupyterLab is running was left alone/);
  assert.match(await agent.call("interrupt_kernel", { path }), /left alone[^]*Nothing/);
  await behind('x, "withdrawn" in dir()');
  Deno.writeTextFileSync(join(jupyter.root, "go"), "");
  assert.equal((await theirs.reply()).status, "ok");
  assert.match(await agent.call("wait_for_run", { path }), /\('finished', False\)/);

  assert.match(await agent.call("restart_kernel", { path, stop: true }), /keeps running/);
  assert.doesNotMatch(await agent.run(path, "x"), /gone|NameError/);
  await agent.call("restart_kernel", { path, stop: true });
  assert.match(await agent.call("restart_kernel", { path }), /Restarted/);
  assert.equal((await tab.run("x")).ename, "NameError");

  await agent.run(path, "x = 1");
  await jupyter.api("POST", `kernels/${tab.kernelId}/restart`);
  await until(async () => /restarted from outside/.test(await agent.call("kernel_status", { path })));
  assert.match(await agent.run(path, "x"), /New kernel.*restarted from outside notebench[^]*NameError/);
  await box.cli("stop");
  assert.equal((await kernelOf()).id, tab.kernelId);
});

productTest(
  "a kernel of ours is replaced when it is deleted or dies, and stays once JupyterLab has joined",
  async (box) => {
    const { jupyter, agent, path, kernelOf } = await scene(box, "ours.ipynb");
    await agent.call("open_notebook", { path, create: true });
    assert.equal(await kernelOf(), undefined);
    assert.match(await agent.refused("kernel_unavailable", "restart_kernel", { path, kernel: "typo" }), /"python3"/);
    assert.doesNotMatch(await agent.run(path, "x = 1"), /shared/);
    await agent.call("restart_kernel", { path, stop: true });
    assert.equal(await kernelOf(), undefined);

    await agent.run(path, "x = 1");
    await jupyter.api("DELETE", `kernels/${(await kernelOf()).id}`);
    await until(async () => /shut down on its server/.test(await agent.call("kernel_status", { path })));
    assert.match(await agent.run(path, "x"), /New kernel.*shut down on its server[^]*NameError/);
    const death = await agent.try("run_code", { path, code: "import os; os._exit(1)" });
    assert.match(death.text, /kernel_died: The kernel died on its server/);
    assert.match(await agent.run(path, "y = 2"), /New kernel.*died on its server/);

    {
      using tab = await Tab.open(jupyter, "ours.ipynb");
      await until(async () => /shared with JupyterLab/.test(await agent.call("kernel_status", { path })));
      assert.equal((await tab.run("y")).status, "ok");
    }
    await agent.call("disconnect_server", { server: "lab" });
    assert.ok(await kernelOf());

    // A host that is killed takes along only the kernels that nobody joined.
    await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
    await agent.call("open_notebook", { path: "lab://orphan.ipynb", create: true });
    await Promise.all([agent.run(path, "y"), agent.run("lab://orphan.ipynb", "1")]);
    await box.killHost();
    await until(async () => (await jupyter.api("GET", "sessions")).every(({ path }) => path !== "orphan.ipynb"));
    assert.ok(await kernelOf());
  },
);
