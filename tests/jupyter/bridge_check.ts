/** Installed kernelspecs, with no server. The contract suite covers the tools on ipykernel. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { venvFolder } from "../../scripts/python_env.ts";
import { launchPython } from "../../server/kernels/python/mod.ts";
import { BARE_PYTHON } from "../kernel/session.ts";
import { PYTHON } from "../support/paths.ts";
import { isAlive, productTest, until } from "../support/product.ts";
import { installKernelspecs, IPYKERNEL } from "./kernel_backends.ts";
import { checkRequestsAndComms, startCell } from "./kernel_cells.ts";

const DENO = {
  argv: [Deno.execPath(), "jupyter", "--kernel", "--conn", "{connection_file}"],
  display_name: "Deno",
  language: "typescript",
  env: { GREETING: "from ${NO_COLOR}" },
};

productTest("a notebook in another language runs on its kernel, and jupyter_client is supplied", async (box) => {
  // The only Python in sight has no jupyter_client.
  Deno.mkdirSync(join(box.folder, "bin"));
  Deno.symlinkSync(join(dirname(PYTHON), "uv"), join(box.folder, "bin", "uv"));
  const tools = { PATH: join(box.folder, "bin"), UV_CACHE_DIR: venvFolder("uv-cache"), NOTEBENCH_PYTHON: BARE_PYTHON };
  const specs = { deno: DENO, broken: { ...DENO, argv: ["/bin/sh", "-c", "echo no licence >&2; exit 3"] } };
  const agent = await box.agent({
    env: { ...installKernelspecs(box, specs), ...tools, VIRTUAL_ENV: "", CONDA_PREFIX: "" },
  });
  const metadata = { kernelspec: { name: "deno", display_name: "Deno" } };
  const path = box.write("sub/n.ipynb", { cells: [], metadata, nbformat: 4, nbformat_minor: 5 });
  box.write("sub/data.txt", "beside");

  const reading =
    'const n: number = 41; console.log(Deno.readTextFileSync("data.txt"), Deno.env.get("GREETING")); n + 1';
  // This call downloads, and so takes as long as the network does.
  const first = { path, run: true, timeoutSeconds: 600, operations: [{ op: "insert", source: reading }] };
  const reply = await agent.call("edit_notebook", first, { timeout: 600_000 });
  assert.match(reply, /Kernel: Deno \([^]*\(ok[^)]*\)\nbeside from 1\n42/);
  assert.equal(box.cells(path)[0].execution_count, 1);
  assert.ok([...Deno.readDirSync(join(box.home, "python"))].some(({ name }) => /^jupyter-client-/.test(name)));
  assert.match(await agent.run(path, 'for (let at = 0; at < 100; at++) console.log(at); "last"'), /^99\n"last"$/m);
  assert.match(await agent.run(path, 'throw new RangeError("no")'), /RangeError: no/);
  assert.match(await agent.run(path, 'prompt("name?") + "!"'), /name\?/);
  assert.match(await agent.call("wait_for_run", { path, input: "é" }), /"é!"/);

  const switchTo = (kernel) => agent.refused("kernel_unavailable", "restart_kernel", { path, kernel });
  assert.match(await switchTo(PYTHON), /Python is never given code in another language/);
  assert.match(await switchTo("broken"), /"\/bin\/sh": it exited with status 3.\nno licence/);
  assert.match(await agent.run(path, "n"), /^41$/m);
  const death = await agent.try("run_code", { path, code: 'Deno.kill(Deno.pid, "SIGKILL")' });
  assert.match(death.text, /kernel was killed by SIGKILL/);
  assert.match(await agent.run(path, reading), /New kernel: Deno[^]*^42$/m);

  // A switch of language is written down, and can be taken back only while the code is still Python's.
  const file = (metadata) =>
    `\ufeff{"metadata": {${metadata}"z": 1.0}, "cells": [{"cell_type": "code", "source": "a = 1"}], "nbformat": 4}`;
  const labelled = (label, language, name) =>
    file(
      `"kernelspec": ${
        JSON.stringify({ display_name: label, language, name })
      }, "language_info": {"name":"${language}"}, `,
    );
  const other = box.write("other.ipynb", file('"language_info": {"name": "python", "version": "3"}, '));
  const choose = (kernel) => agent.try("open_notebook", { path: other, kernel });
  const saved = () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(box.path(other)));
  assert.match((await choose("deno")).text, /1 cell, typescript/);
  assert.equal(saved(), labelled("Deno", "typescript", "deno"));
  await choose(PYTHON);
  assert.equal(saved(), labelled("Python 3", "python", "python3"));
  await choose("deno");
  await agent.edit(other, { op: "insert", source: "let b" });
  assert.match((await choose("default")).text, /2 cells, typescript/);
  assert.match((await choose(PYTHON)).text, /Python is never given/);

  await agent.run(path, 'console.log(Deno.pid, new Deno.Command("/bin/sleep", { args: ["999"] }).spawn().pid)');
  const pids = box.shown(path, -1).match(/\d+/g);
  assert.deepEqual(pids.map(isAlive), [true, true]);
  await box.killHost();
  await until(() => !pids.some(isAlive));
  await until(() => ![...Deno.readDirSync(join(box.home, "run"))].some(({ name }) => name.startsWith("connection-")));
});

productTest("ipykernel takes an interrupt by message, requests and comms, and loses none of a flood", async (box) => {
  // ipykernel answers the message by sending itself the signal, so this notes that it did.
  const listening = `import os
from ipykernel.kernelbase import Kernel
send = Kernel._send_interrupt_children
Kernel._send_interrupt_children = lambda self: (os.environ.update(BY="message"), send(self))`;
  const argv = [...IPYKERNEL.argv, `--IPKernelApp.code_to_run=${listening}`];
  const env = installKernelspecs(box, { told: { ...IPYKERNEL, argv, interrupt_mode: "message" } });
  const request = { root: box.root, notebookPath: box.path("n.ipynb"), metadata: {}, language: "python" };
  const kernel = await launchPython({ ...request, env: { ...box.env, ...env }, kernel: "told" }, () => {});
  box.cleanUps.push(() => kernel.shutdown());

  await checkRequestsAndComms(kernel);
  const sleeper = startCell(kernel, 'print("started", flush=True); __import__("time").sleep(999)');
  await sleeper.untilPrinted("started");
  kernel.interrupt();
  assert.equal((await sleeper.reply).ename, "KeyboardInterrupt");
  const flood = startCell(kernel, 'for n in range(1500): display(n)\nos.environ["BY"]');
  await flood.reply;
  assert.deepEqual([flood.shown.length, flood.shown.at(-1)], [1501, "execute_result: 'message'"]);
  assert.ok(await kernel.memory() > 20e6);
});
