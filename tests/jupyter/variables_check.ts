import assert from "node:assert/strict";
import { join } from "node:path";
import { assertPeeksWithoutTrace } from "../blackbox/variables_scenario.ts";
import { code, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { installKernelspecs } from "./kernel_backends.ts";
import { Jupyter } from "./rig.ts";

/** Another client of a kernel, as JupyterLab is. `heard` has what the kernel broadcasts. */
async function joinKernel(jupyter, id) {
  const socket = new WebSocket(`${jupyter.url.replace("http", "ws")}api/kernels/${id}/channels?token=${jupyter.token}`);
  const heard = [];
  socket.onmessage = ({ data }) => heard.push(JSON.parse(data));
  await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
  /** Resolves once the code has printed something. */
  const start = (code) => {
    const header = { msg_id: crypto.randomUUID(), msg_type: "execute_request", session: "other", version: "5.3" };
    const content = { code, silent: false, store_history: false };
    socket.send(JSON.stringify({ channel: "shell", header, parent_header: {}, metadata: {}, content }));
    return until(() => heard.some((one) => one.msg_type === "stream" && one.parent_header.msg_id === header.msg_id));
  };
  return { heard, start, close: () => socket.close() };
}

productTest("variables and verify leave a shared ipykernel and its other client undisturbed", async (box) => {
  const jupyter = await Jupyter.start();
  box.cleanUps.push(() => jupyter.stop());
  const agent = await box.agent();
  await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  box.cleanUps.push(() => agent.call("disconnect_server", { server: "lab" }));
  const path = "lab://n.ipynb";
  const readFile = () => Deno.readTextFileSync(join(jupyter.root, "n.ipynb"));
  await agent.call("open_notebook", { path, create: true });
  await assertPeeksWithoutTrace(agent, path, readFile);

  const [{ kernel }] = await jupyter.api("GET", "sessions");
  const other = await joinKernel(jupyter, kernel.id);
  box.cleanUps.push(other.close);
  const inspect = (name) => agent.json("inspect_variables", { path, name });
  await other.start("import os\nprint(1, flush=True)\nwhile not os.path.exists('go'): time.sleep(0.01)\ntheirs = 7");
  assert.equal((await inspect()).state, "busy");
  Deno.writeTextFileSync(join(jupyter.root, "go"), "");
  await until(async () => (await inspect("theirs")).variable?.value === "7");
  assert.equal((await inspect("talks")).variable.value, "quiet");
  await other.start("print(2)");
  const shown = other.heard.filter(({ channel, msg_type }) => channel === "iopub" && !/status|welcome/.test(msg_type));
  assert.deepEqual([...new Set(shown.map(({ parent_header }) => parent_header.session))], ["other"]);

  await agent.run(path, "theirs");
  const before = readFile();
  assert.match(await agent.call("verify_notebook", { path }), /2 same, 1 fails[^]*NameError: name 'theirs'/);
  assert.deepEqual((await jupyter.api("GET", "kernels")).map(({ id }) => id), [kernel.id]);
  assert.equal(readFile(), before);
  await until(async () => (await inspect("theirs")).variable?.value === "7");

  await agent.call("restart_kernel", { path });
  await agent.run(path, "again = 1");
  assert.match(await agent.call("inspect_variables", { path }), /^1 variable\.\nagain: int = 1$/);
});

productTest("a kernel of another language is verified, and is not asked for Python's variables", async (box) => {
  const argv = [Deno.execPath(), "jupyter", "--kernel", "--conn", "{connection_file}"];
  const kernelspec = { name: "deno", display_name: "Deno", language: "typescript" };
  Object.assign(box.env, installKernelspecs(box, { deno: { ...kernelspec, argv } }));
  const agent = await box.agent();
  const path = box.write("n.ipynb", notebook([code("console.log(6 * 7)")], { metadata: { kernelspec } }));
  await agent.call("execute_cells", { path, all: true });
  assert.equal((await agent.json("inspect_variables", { path })).state, "not Python");
  assert.match(await agent.call("verify_notebook", { path }), /reproduces: 1 same/);
  assert.match((await box.cli("run", path, "--output", "out.ipynb", "-p", "on=True")).stderr, /True is Python/);
});
