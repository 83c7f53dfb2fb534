import assert from "node:assert/strict";
import { becomes } from "../browser/waiting.ts";
import { assertValid, code, gate, notebook } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { OWN, untilClosed, untilOpen } from "./rig.ts";
import { PNG, windowTest } from "./shared_window.ts";

windowTest("editor, agent and panel share the notebench kernel, before and after the tab", async (context) => {
  const { box, window, service, agent } = context;
  // Without language_info, VS Code's serializer would save no execution count.
  const metadata = { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } };
  const cells = [code("early = 20"), code("mine = early + 1\nprint('person', mine)")];
  const path = box.write("shared.ipynb", notebook(cells, { metadata }));
  await agent.call("execute_cells", { path, cellIds: ["c0"] });
  await window.open(path);
  await untilOpen(agent, path);

  await window.enter("mine = early");
  await window.page.locator(".monaco-list-row.focused .run-button-container .codicon-notebook-execute").click();
  await window.output("person 21");
  await window.shows(path, "results", [null, true]);
  // The person's own run is theirs to save.
  assert.match(await agent.call("read_notebook", { path }), /is unsaved in VS Code[^]*person 21/);
  assert.deepEqual(box.cells(path)[1].outputs, []);
  await window.command("workbench.action.files.save");

  const image = `import base64, IPython.display as d\nd.Image(base64.b64decode("${PNG}"), width=80)`;
  const { text, images } = await agent.try("edit_notebook", {
    run: true,
    operations: ["mine * 2", image, "1 / 0", "never"].map((source) => ({ op: "insert", source })),
  });
  assert.match(text, /42[^]*ZeroDivisionError[^]*Not run/);
  assert.doesNotMatch(text, /unsaved/);
  assert.equal(images.length, 1);
  const { outputs, results, counts, isDirty } = await window.notebook(path);
  assert.deepEqual(outputs.slice(2, 4), ["42", "image/png"]);
  assert.deepEqual([results, isDirty], [[null, true, true, true, false, null], false]);
  assert.deepEqual([counts, box.cells(path).map((cell) => cell.execution_count)], Array(2).fill([1, 2, 3, 4, 5, null]));
  assert.equal(box.shown(path, 2), "42");
  await assertValid(box.path(path));
  await window.output("ZeroDivisionError");
  await window.screenshot("own-kernel");

  assert.match(JSON.stringify(await service.api("run_code", { path, code: "mine + 100" })), /121/);
  assert.match(await agent.call("inspect_variables", { path }), /mine/);
  await agent.edit(path, { op: "update", cellId: "c0", source: "early = 30" });
  await agent.call("execute_cells", { path, cellIds: ["c0"] });
  assert.match(await agent.call("open_notebook", { path }), /id=c1 .*stale/);
  assert.match(await agent.call("verify_notebook", { path }), /-person 21\n\+person 31/);

  await window.closeAll();
  await untilClosed(agent, path);
  assert.match(await agent.call("run_code", { path, code: "early + mine" }), /51/);
});

windowTest("the notebench kernel streams, asks, is interrupted and restarts from either side", async (context) => {
  const { box, window, agent, write } = context;
  const path = write("control.ipynb", "name = input('Who? ')", "print('hello', name)");
  await window.open(path, OWN);
  await untilOpen(agent, path);
  await window.command("notebook.execute");
  await window.page.locator(".quick-input-title", { hasText: "Who?" }).waitFor();
  await window.page.locator(".quick-input-box input").fill("Ada");
  await window.page.keyboard.press("Enter");
  await window.shows(path, "outputs", ["Who? Ada\n", "hello Ada\n"]);
  await window.shows(path, "results", [true, true]);

  // VS Code interrupts a running cell that is replaced, which a move does.
  const id = await agent.start(path, `${gate(box.path("go"))}print('ended')`);
  await window.output("started");
  await agent.edit(path, { op: "move", cellId: id, index: 0 }, { op: "insert", source: "shift", index: 0 });
  // Nor does typing in it, saved or not, cost it its outputs.
  await window.enter("print('ended')");
  await window.page.keyboard.type("; typed");
  await window.command("workbench.action.files.save");
  await becomes(() => agent.call("read_notebook", { path }), /; typed/);
  box.write("go", "");
  assert.match(await agent.call("wait_for_run", { path }), /\(ok[^]*ended/);
  assert.deepEqual((await window.notebook(path)).outputs, ["", "started\nended\n", "Who? Ada\n", "hello Ada\n"]);

  const sleeper = await agent.start(path, gate(box.path("never")));
  await window.page.getByRole("button", { name: "Interrupt" }).first().click();
  assert.match(await agent.call("wait_for_run", { path }), /Interrupted/);
  await window.command("notebook.cell.execute", { ranges: [{ start: 4, end: 5 }] });
  await becomes(async () => (await window.notebook(path)).outputs[4], "started\n");
  assert.match(await agent.call("kernel_status", { path }), new RegExp(`kernel busy, running ${sleeper}`));
  await agent.call("interrupt_kernel", { path });
  await becomes(async () => (await window.notebook(path)).results[4], false);

  await window.page.getByRole("button", { name: /^Restart/ }).first().click();
  await becomes(async () => (await agent.try("run_code", { path, code: "name" })).text, /NameError/);
  await agent.call("run_code", { path, code: "name = 1" });
  assert.match(await agent.call("restart_kernel", { path }), /Restarted/);
  assert.match(await agent.call("run_code", { path, code: "name" }), /NameError/);

  // A kernel of another language is recorded, as it is in a notebook that has no tab.
  const spec = {
    argv: [PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
    display_name: "R",
    language: "R",
  };
  box.write("../editor/.local/share/jupyter/kernels/rlike/kernel.json", spec);
  await window.command("workbench.action.files.save");
  const cells = box.cells(path);
  await agent.call("restart_kernel", { path, kernel: "rlike" });
  const languages = await window.inside(
    ({ documentOf }, name) => documentOf(name).getCells().map(({ document }) => document.languageId),
    path,
  );
  assert.deepEqual(languages, Array(5).fill("r"));
  assert.equal(JSON.parse(box.text(path)).metadata.kernelspec.name, "rlike");
  assert.deepEqual(box.cells(path), cells);
});

windowTest("a run goes on while its tab opens and closes, and its late output arrives", async (context) => {
  const { box, window, agent, write } = context;
  const path = write("midrun.ipynb");
  await agent.start(path, `${gate(box.path("opened"))}${gate(box.path("closed"))}7`);
  await window.open(path);
  await untilOpen(agent, path);
  box.write("opened", "");
  await window.shows(path, "outputs", ["started\nstarted\n"]);
  await window.page.getByRole("button", { name: "Interrupt" }).first().waitFor();
  await window.closeAll();
  await untilClosed(agent, path);
  box.write("closed", "");
  await agent.call("wait_for_run", { path });
  assert.equal(box.shown(path, 0), "started\nstarted\n7");

  await window.showsInFront(undefined);
  await window.open(path, OWN);
  await window.shows(path, "outputs", ["started\nstarted\n7"]);
  await untilOpen(agent, path);
  const reply = await agent.run(path, "handle = display('old', display_id=True)", "handle.update('new')");
  assert.match(reply, /^Saved/);
  assert.deepEqual((await window.notebook(path)).results.slice(1), [true, true]);
  assert.deepEqual([(await window.notebook(path)).outputs[1], box.shown(path, 1)], ["'new'", "'new'"]);
});
