/** An agent and a person on one notebook, with a real JupyterLab in Chromium. */
import assert from "node:assert/strict";
import { launchBrowser } from "../browser/panel.ts";
import { becomes } from "../browser/waiting.ts";
import { idsIn, productTest } from "../support/product.ts";
import { Jupyter } from "./rig.ts";

const notebookOf = (minor, ...sources) =>
  JSON.stringify({
    cells: sources.map((source, at) => (
      { cell_type: "code", execution_count: null, ...minor >= 5 && { id: `c${at}` }, metadata: {}, outputs: [], source }
    )),
    metadata: { kernelspec: { name: "python3", display_name: "Python 3", language: "python" }, exact: "ONE" },
    nbformat: 4,
    nbformat_minor: minor,
  }).replace('"ONE"', "1.0");

productTest("the agent's work appears in an open JupyterLab, and the person's unsaved typing is kept", async (box) => {
  // The server saves nothing by itself, so what the person types is in the room alone.
  const [jupyter, browser] = await Promise.all([
    Jupyter.start({ flavour: "lab", root: box.root, args: ["--YDocExtension.document_save_delay=3600"] }),
    launchBrowser(),
  ]);
  box.cleanUps.push(() => jupyter.stop(), () => browser.close());
  const agent = await box.agent({ env: { JUPYTER_RUNTIME_DIR: jupyter.runtime } });
  await agent.call("connect_server", { url: jupyter.url, name: "lab" });
  const path = box.write("n.ipynb", notebookOf(5, "x = 6", "rate = 0.1  # slow"));

  // While nobody has it open, no room is opened, and so the server never respells the file.
  await agent.call("open_notebook", { path: "lab://n.ipynb" });
  assert.match(await agent.edit("lab://n.ipynb", { op: "update", cellId: "c0", source: "x = 7" }), /^Saved/);
  assert.equal(box.text(path), notebookOf(5, "x = 7", "rate = 0.1  # slow"));

  const page = await browser.newPage({ viewport: { width: 1100, height: 800 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`${jupyter.url}lab/tree/${path}?token=${jupyter.token}`);
  const editors = page.locator(".jp-Notebook .jp-Cell .cm-content");
  const outputs = page.locator(".jp-Notebook .jp-OutputArea-output");
  await page.waitForFunction(() => jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle");
  await editors.first().click();
  await page.keyboard.press("Shift+Enter");
  await page.locator(".jp-InputPrompt", { hasText: "[1]" }).waitFor();
  await editors.nth(1).click();
  await page.keyboard.press("End");
  await page.keyboard.type(", typed");
  await becomes(() => agent.call("read_notebook", { path }), /slow, typed/);
  assert.doesNotMatch(box.text(path), /typed/);

  // By its local path, with the person's caret in the very cell that is edited.
  const edited = await agent.edit(path, { op: "replace", cellId: "c1", oldText: "0.1", newText: "0.001" });
  assert.match(edited, /^Changed the shared document/);
  await becomes(() => editors.nth(1).innerText(), /^rate = 0\.001 {2}# slow, typed$/);
  const [ran] = await Promise.all([
    agent.run(path, "print('from the agent'); x * 6"),
    page.keyboard.type(" and more", { delay: 10 }),
  ]);
  assert.match(ran, /shared with JupyterLab/);
  await becomes(() => outputs.allInnerTexts(), ["from the agent\n", "42"]);
  await becomes(() => editors.nth(1).innerText(), /^rate = 0\.001 {2}# slow, typed and more$/);

  // Output shows while the cell still runs, and later output is added to it.
  const waiting =
    "import os, time\nprint('started', flush=True)\nwhile not os.path.exists('go'): time.sleep(0.01)\nprint('done')";
  await agent.start(path, waiting);
  await becomes(() => outputs.last().innerText(), "started\n");
  const prompt = page.locator(".jp-Notebook .jp-InputPrompt").last();
  await becomes(() => prompt.innerText(), "[*]:");
  // Typing in it does not cost it its outputs.
  await editors.last().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("; typed");
  await becomes(() => agent.call("read_notebook", { path }), /; typed/);
  box.write("go", "");
  await becomes(() => prompt.innerText(), "[3]:");
  await becomes(() => outputs.last().innerText(), "started\ndone\n");
  await agent.call("wait_for_run", { path });

  // By the server's path, whose store has to have noticed the room by itself.
  const heading = { op: "insert", type: "markdown", source: "# Together", index: 0 };
  assert.match(
    await agent.edit("lab://n.ipynb", heading, { op: "move", cellId: idsIn(ran)[0], index: 1 }),
    /shared document/,
  );
  await page.locator(".jp-Notebook h1", { hasText: "Together" }).waitFor();
  assert.deepEqual(box.sources(path).slice(1, 4), [
    "print('from the agent'); x * 6",
    "x = 7",
    "rate = 0.001  # slow, typed and more",
  ]);
  assert.equal(box.shown(path, 1), "from the agent\n42");
  await becomes(() => outputs.allInnerTexts(), ["from the agent\n", "42", "started\ndone\n"]);
  await outputs.first().waitFor({ state: "visible" });
  const picture = Deno.env.get("NOTEBENCH_SCREENSHOT");
  if (picture) await page.screenshot({ path: picture });

  // A server that is suspended does not hold up reading, and the room goes on once it is back.
  jupyter.child.kill("SIGSTOP");
  assert.match(await agent.call("read_notebook", { path }), /slow to answer/);
  jupyter.child.kill("SIGCONT");
  assert.match(await agent.edit(path, { op: "insert", source: "resumed" }), /shared document/);

  // Below nbformat 4.5 a room makes up ids, and the handles that the agent has must outlast that.
  const old = `lab://${box.write("old.ipynb", notebookOf(4, "a = 1", "b = 2"))}`;
  const [, cellId] = idsIn(await agent.call("open_notebook", { path: old }));
  await jupyter.holdRoom("old.ipynb");
  await becomes(() => agent.edit(old, { op: "update", cellId, source: `b = ${Date.now()}` }), /shared document/);
  await agent.edit(old, { op: "update", cellId, source: "wholly other" });
  assert.deepEqual(box.cells("old.ipynb").map(({ id, source }) => [id, source]), [[undefined, ["a = 1"]], [undefined, [
    "wholly other",
  ]]]);

  const spec = { argv: ["R"], display_name: "R", language: "R" };
  Deno.mkdirSync(`${jupyter.folder}/data/kernels/ir`, { recursive: true });
  Deno.writeTextFileSync(`${jupyter.folder}/data/kernels/ir/kernel.json`, JSON.stringify(spec));
  await agent.call("open_notebook", { path: old, kernel: "ir" });
  assert.equal(JSON.parse(box.text("old.ipynb")).metadata.kernelspec.name, "ir");
  assert.match(await agent.refused("kernel_unavailable", "open_notebook", { path, kernel: "ir" }), /shared with/);

  await jupyter.api("DELETE", "contents/old.ipynb");
  await becomes(async () => (await agent.try("read_notebook", { path: old })).text, /^not_found/);

  // A run that began before the notebook was opened there moves to the room with nobody calling.
  const late = box.write("late.ipynb", notebookOf(5, "1"));
  await agent.start(late, "import time\nwhile True: print('started', flush=True); time.sleep(0.05)");
  await jupyter.holdRoom(late);
  await jupyter.openSession(late);
  await becomes(() => box.text(late), /"exact": 1,/);
  assert.match(await agent.call("restart_kernel", { path: late, stop: true }), /JupyterLab now has late\.ipynb open/);

  // The server puts a checkout into the room, where it is no more the running code than it is in a file.
  const branch = box.write("branch.ipynb", notebookOf(5, waiting.replace("'go'", "'end'")));
  await jupyter.holdRoom(branch);
  const served = `lab://${branch}`;
  await becomes(() => agent.edit(served, { op: "set_tags", cellId: "c0", tags: [`${Date.now()}`] }), /shared document/);
  await agent.call("execute_cells", { path: served, cellIds: ["c0"], timeoutSeconds: 0 });
  await becomes(() => box.shown(branch, 0), "started\n");
  box.write(branch, notebookOf(5, "print('main')"));
  await becomes(() => agent.call("read_notebook", { path: served }), /'main'/);
  box.write("end", "");
  assert.match(await agent.refused("save_failed", "wait_for_run", { path: served }), /changed their code[^]*done/);
  assert.deepEqual([box.sources(branch), box.shown(branch, 0)], [["print('main')"], ""]);

  await box.cli("stop");
  assert.equal((await jupyter.api("GET", "kernels")).length, 2);
});
