import assert from "node:assert/strict";
import { becomes } from "../browser/waiting.ts";
import { code, gate, notebook } from "../support/notebooks.ts";
import { idsIn } from "../support/product.ts";
import { OTHER, OWN, untilOpen } from "./rig.ts";
import { PNG, windowTest } from "./shared_window.ts";

function otherTest(name, body) {
  windowTest(name, async (context) => {
    await context.window.inside(({ addController }) => void (globalThis.hasController ??= [addController()]));
    await body(context);
  });
}

const WHOSE = "print('other' if 'print' in dir() else 'own')";

otherTest(
  "with no kernel chosen the reply says what to do, and choosing spares the notebook in front",
  async (context) => {
    const { window, agent, write } = context;
    const [path, front] = [write("choice.ipynb", WHOSE), write("front.ipynb", WHOSE)];
    await window.open(path);
    await window.open(front, OWN);
    await untilOpen(agent, front);
    const refusal = await agent.refused("kernel_unavailable", "execute_cells", { path, all: true });
    assert.match(refusal, /No kernel is selected[^]*"notebench" or "fixture.fixture\/plain"/);
    await window.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
    assert.match(await agent.call("kernel_status", { path }), /fixture.fixture\/plain: Plain Python \(VS Code\)/);

    await agent.call("open_notebook", { path, kernel: OTHER });
    assert.match(await agent.call("execute_cells", { path, all: true }), /Plain Python, selected in VS Code[^]*other/);
    await window.showsInFront(front);
    assert.match(await agent.call("execute_cells", { path: front, all: true }), /^own$/m);
    assert.match(await agent.call("restart_kernel", { path, kernel: "notebench", runAll: true }), /^own$/m);

    // The person changes it back.
    await window.open(path, OTHER);
    await becomes(() => agent.call("kernel_status", { path }), /kernel idle, Plain Python/);
    assert.match(await agent.call("execute_cells", { path, all: true }), /^other$/m);
  },
);

otherTest(
  "another extension's kernel runs the right cells, behind another tab and while cells shift",
  async (context) => {
    const { box, window, agent, write } = context;
    const image = `import base64, IPython.display as d\nd.display({"image/png": base64.b64decode("${PNG}")}, raw=True)`;
    const path = write(
      "behind.ipynb",
      `${gate(box.path("shifted"))}print(1)`,
      "print(2)",
      image,
      "1/0",
    );
    const front = write("decoy.ipynb", ...Array(6).fill("print('wrong')"));
    await window.open(path, OTHER);
    await window.open(front, OTHER);
    await untilOpen(agent, front);
    await agent.call("read_notebook", { path });

    let seen = await agent.call("execute_cells", { path, all: true, timeoutSeconds: 0 });
    await becomes(async () => seen += await agent.call("wait_for_run", { path, timeoutSeconds: 0.05 }), /^started$/m);
    await agent.edit(path, { op: "insert", source: "print('wrong')", index: 0 }, {
      op: "move",
      cellId: "c0",
      index: 3,
    });
    await agent.refused("locked", "edit_notebook", { path, operations: [{ op: "clear_outputs", cellId: "c0" }] });
    box.write("shifted", "");
    const { text, images } = await agent.try("wait_for_run", { path });
    assert.match(text, /failed with ZeroDivisionError[^]*^1$[^]*^2$/m);
    assert.equal(images.length, 1);
    const { outputs, isDirty } = await window.notebook(path);
    assert.deepEqual([outputs.slice(0, 4), isDirty], [["", "2\n", "image/png", "started\n1\n"], false]);
    assert.deepEqual(box.cells(path).map((cell) => cell.execution_count), [null, 2, 3, 1, 4]);
    assert.deepEqual((await window.notebook(front)).outputs, Array(6).fill(""));
    await window.showsInFront(front);

    // Its summary says "succeeded" from the last run until the new one begins.
    await agent.edit(path, { op: "update", cellId: "c1", source: "import time; time.sleep(0.2); print(22)" });
    assert.match(await agent.call("execute_cells", { path, cellIds: ["c1"] }), /^22$/m);
    const read = await agent.call("read_notebook", { path, cellIds: ["c1"] });
    assert.match(read, /id=c1 .*count=5 \(ran: its run could not be observed/);
    await window.open(path);
    await window.output("22");
    await window.screenshot("other-kernel");

    // The person inserts a cell in the instant in which the run is sent. Here the cell above is theirs, and empty.
    const insertAhead = (call) =>
      window.inside(({ aheadOf }, call) => aheadOf(call, "notebook.cell.insertCodeCellAtTop"), call);
    const [top] = idsIn(await agent.edit(path, { op: "insert", source: "print('top')", index: 0 }));
    await insertAhead("execute");
    const unharmed = await agent.call("execute_cells", { path, cellIds: [top] });
    assert.match(unharmed, /^top$/m);
    assert.doesNotMatch(unharmed, /moved cells/);
    await agent.edit(path, { op: "move", cellId: "c1", after: top });
    await insertAhead("execute");
    const harmed = await agent.call("execute_cells", { path, cellIds: ["c1"] });
    assert.match(harmed, new RegExp(`VS Code ran cell ${top} first[^]*^22$`, "m"));
    await window.command("notifications.clearAll");

    await window.command("workbench.action.files.save");
    const onDisk = box.text(path);
    await insertAhead("edit");
    const operations = [{ op: "delete", cellId: "c1" }];
    assert.match(await agent.refused("revision_conflict", "edit_notebook", { path, operations }), /It was not saved/);
    assert.equal(box.text(path), onDisk);
  },
);

otherTest("another extension's kernel is interrupted and restarted, and the person's runs count", async (context) => {
  const { box, window, agent } = context;
  const cells = [
    code("x = 1"),
    code("print(x)"),
    code("echo", { metadata: { vscode: { languageId: "shellscript" } } }),
  ];
  const path = box.write("theirs.ipynb", notebook(cells));
  await window.open(path, OTHER);
  await untilOpen(agent, path);
  await window.command("notebook.cell.execute", { ranges: [{ start: 0, end: 1 }] });
  await becomes(() => agent.call("open_notebook", { path }), /id=c0 .*\(ran: its run could not be observed/);

  await agent.start(path, gate(box.path("never")));
  assert.match(await agent.call("kernel_status", { path }), /kernel busy, running/);
  assert.match(await agent.call("interrupt_kernel", { path }), /Interrupted[^]*KeyboardInterrupt/);
  assert.match(await agent.refused("kernel_unavailable", "run_code", { path, code: "x" }), /runs only cells/);
  assert.match(await agent.call("execute_cells", { path, cellIds: ["c1", "c2"] }), /did not run the cell[^]*^1$/m);

  await window.command("notebook.cell.execute", { ranges: [{ start: 3, end: 4 }] });
  await becomes(async () => (await window.notebook(path)).outputs[3], "started\n");
  await becomes(() => agent.call("kernel_status", { path }), /kernel busy/);
  await agent.call("interrupt_kernel", { path });
  await becomes(async () => (await window.notebook(path)).outputs[3], /KeyboardInterrupt/);

  assert.match(await agent.call("restart_kernel", { path }), /Restarted/);
  assert.match(await agent.call("execute_cells", { path, cellIds: ["c1"] }), /NameError/);
});

otherTest("a stand-in for the Jupyter extension gives scratch code, variables, status and restart", async (context) => {
  const { window, agent, write } = context;
  const path = write("jupyter.ipynb", "answer = 42");
  await window.open(path, OTHER);
  await untilOpen(agent, path);
  await window.inside(({ vscode, pythonFor, restart }) => {
    const changes = new vscode.EventEmitter();
    const state = { status: "idle", language: "python", onDidChangeStatus: changes.event };
    globalThis.setStatus = (status) => changes.fire(state.status = status);
    globalThis.jupyterKernel = (uri) =>
      uri.path.endsWith("jupyter.ipynb") &&
      Object.assign(state, { executeCode: (code) => pythonFor(uri).outputs(code) });
    vscode.commands.registerCommand("jupyter.restartkernel", (uri) => {
      setTimeout(() => ["restarting", "idle"].forEach((status) => (restart(uri), globalThis.setStatus(status))), 100);
    });
  });
  await agent.call("execute_cells", { path, all: true });
  assert.match(await agent.call("run_code", { path, code: "print(answer + 1)" }), /^43$/m);
  assert.match(await agent.call("inspect_variables", { path }), /answer.*42/);
  await window.inside(() => globalThis.setStatus("busy"));
  await becomes(() => agent.call("kernel_status", { path }), /kernel busy/);
  await agent.call("restart_kernel", { path });
  assert.match(await agent.call("run_code", { path, code: "answer" }), /NameError/);
});
