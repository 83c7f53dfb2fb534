import assert from "node:assert/strict";
import { becomes } from "../browser/waiting.ts";
import { assertValid, code, markdown, notebook } from "../support/notebooks.ts";
import { idsIn } from "../support/product.ts";
import { untilClosed, untilOpen } from "./rig.ts";
import { PNG, windowTest } from "./shared_window.ts";

const printed = (text) => ({ execution_count: 1, outputs: [{ output_type: "stream", name: "stdout", text: [text] }] });

windowTest("tools and the panel act on unsaved edits, and leave the file alone", async (context) => {
  const { rig, box, window, service, agent, write } = context;
  const path = write("unsaved.ipynb", "a = 1", "b = 2");
  const onDisk = box.text(path);
  await window.open(path);
  await untilOpen(agent, path);
  const events = await service.events(`notebook=${path}`);
  await agent.call("open_notebook", { path });
  await window.enter("a = 1");
  await window.page.keyboard.type("00");
  await events((event) => JSON.stringify(event).includes("a = 100"));
  events.close();

  await agent.refused("revision_conflict", "edit_notebook", {
    path,
    operations: [{ op: "update", cellId: "c0", source: "lost" }],
  });
  const reply = await agent.edit(path, { op: "replace", cellId: "c0", oldText: "a =", newText: "😀 = a =" });
  assert.match(reply, /not yet saved/);
  // The cursor has stayed at the end.
  await window.page.keyboard.type("7");
  await window.shows(path, "sources", ["😀 = a = 1007", "b = 2"]);
  const viaStdio = await (await box.agent()).call("read_notebook", { path });
  assert.match(viaStdio, /is unsaved in VS Code[^]*a = 1007/);
  await agent.call("export_notebook", { path, format: "script" });
  await agent.call("manage_notebook", { path, action: "copy", to: "copy.ipynb" });
  assert.match(box.text("unsaved.py"), /a = 1007/);
  assert.deepEqual(box.sources("copy.ipynb"), ["😀 = a = 1007", "b = 2"]);
  assert.match(await agent.refused("locked", "manage_notebook", { path, action: "delete" }), /unsaved/);
  assert.equal(box.text(path), onDisk);

  await window.command("notebench.openPanel");
  const panel = await rig.context.newPage();
  await panel.goto(await window.inside(({ vscode }) => vscode.env.clipboard.readText()));
  await panel.getByText("Unsaved in VS Code").waitFor();
  await panel.getByText("1007").first().waitFor();
  await panel.close();
  await window.command("notifications.clearAll");

  await window.closeAll();
  await untilClosed(agent, path);
  assert.doesNotMatch(await agent.call("read_notebook", { path }), /1007|unsaved in/);
  assert.match(await agent.edit(path, { op: "insert", source: "c = 3" }), /^Saved/);
  assert.deepEqual(box.sources(path), ["a = 1", "b = 2", "c = 3"]);
});

windowTest("a clean notebook is saved after a batch, which is one undo step", async ({ box, window, agent }) => {
  const cells = [code("zero", printed("0\n")), code("one", printed("1\n")), code("two", printed("2\n")), code("three")];
  const path = box.write("undo.ipynb", notebook([...cells, markdown("four"), code("five")]));
  await window.open(path);
  await untilOpen(agent, path);
  await agent.call("read_notebook", { path });
  const original = await window.notebook(path);
  const undo = async () => {
    await window.command("notebook.focusTop");
    await window.page.keyboard.press("Control+z");
  };

  // The first cell has the focus, and is the one that VS Code's own command would clear.
  await window.command("notebook.focusTop");
  const reply = await agent.edit(
    path,
    { op: "clear_outputs", cellId: "c1" },
    { op: "move", cellId: "c2", after: "c5" },
    { op: "update", cellId: "c3", source: "three\nlines" },
    { op: "set_tags", cellId: "c3", tags: ["kept"] },
    { op: "set_type", cellId: "c4", type: "raw" },
    { op: "insert", source: "new", before: "c3" },
    { op: "delete", cellId: "c5" },
  );
  assert.match(reply, /^Saved/);
  const edited = ["zero", "one", "new", "three\nlines", "four", "two"];
  const { sources, outputs, isDirty } = await window.notebook(path);
  assert.deepEqual([sources, outputs, isDirty], [edited, ["0\n", "", "", "", "", "2\n"], false]);
  const saved = box.cells(path);
  assert.deepEqual(box.sources(path), edited);
  assert.deepEqual(saved.map(({ id }) => id), idsIn(await agent.call("open_notebook", { path })));
  assert.deepEqual([saved[3].metadata, saved[4].cell_type, saved[5].execution_count], [{ tags: ["kept"] }, "raw", 1]);
  await assertValid(box.path(path));

  // Text alone, in a cell that the batch before inserted.
  await agent.edit(path, { op: "update", cellId: saved[2].id, source: "newer" });
  await undo();
  await window.shows(path, "sources", edited);
  await undo();
  await window.shows(path, "sources", original.sources);
  await window.shows(path, "outputs", original.outputs);
  assert.deepEqual(idsIn(await agent.call("open_notebook", { path })), ["c0", "c1", "c2", "c3", "c4", "c5"]);
  await window.command("redo");
  await becomes(async () => idsIn(await agent.call("open_notebook", { path })), saved.map(({ id }) => id));
});

windowTest("opening, saving and closing an old notebook keeps its handles, and changes no cell", async (context) => {
  const { box, window, agent } = context;
  const data = { "image/png": `${PNG}\n`, "application/json": { a: [1] }, "text/plain": "one\ntwo" };
  const lines = [`${PNG.slice(0, 76)}\n`, PNG.slice(76)];
  const rich = [data, { "image/png": lines }, { "image/png": lines.join("") }]
    .map((data) => ({ output_type: "display_data", data, metadata: {} }));
  const failure = [{ output_type: "error", ename: "E", evalue: "v", traceback: ["a", "b"] }];
  const cells = [
    code("plot()", { execution_count: 3, outputs: rich }),
    code("same", { execution_count: 4, outputs: failure }),
    code("same", { execution_count: 0 }),
    markdown("![](attachment:a.png)", { attachments: { "a.png": { "image/png": PNG } } }),
  ];
  const path = box.write("old.ipynb", notebook(cells, { minor: 2 }));
  const handles = idsIn(await agent.call("open_notebook", { path }));
  const outline = async () => idsIn(await agent.call("open_notebook", { path }));
  await window.open(path);
  await untilOpen(agent, path);
  assert.deepEqual(await outline(), handles);

  await agent.edit(path, { op: "insert", source: "new", index: 0 });
  const images = () =>
    box.cells(path).flatMap(({ outputs = [] }) => outputs.flatMap(({ data }) => data?.["image/png"] ?? []));
  assert.deepEqual(images(), [PNG, PNG, PNG]);
  await agent.edit(path, { op: "move", cellId: handles[0], index: 4 });
  const moved = await outline();
  assert.deepEqual(moved.slice(1), [...handles.slice(1), handles[0]]);
  assert.ok(box.cells(path).every((cell) => !("id" in cell)));
  await assertValid(box.path(path));
  await window.closeAll();
  await untilClosed(agent, path);
  assert.deepEqual(await outline(), moved);
  assert.equal((await agent.json("notebook_history", { path })).entries.length, 2);

  // A restore brings outputs back through the editor.
  await window.open(path);
  await untilOpen(agent, path);
  const before = box.cells(path);
  await agent.edit(path, { op: "clear_outputs" });
  assert.deepEqual((await window.notebook(path)).outputs, ["", "", "", "", ""]);
  await agent.call("notebook_history", { path, restore: true });
  assert.deepEqual(box.cells(path), before);
});

windowTest("a clean notebook follows its file, and is renamed and deleted with its tab", async (context) => {
  const { box, window, agent, write } = context;
  const path = write("moving.ipynb", "x = 1");
  await window.open(path);
  await untilOpen(agent, path);
  await agent.call("execute_cells", { path, all: true });
  write(path, "x = 1", "from_git = 2");
  await becomes(() => agent.call("read_notebook", { path }), /from_git/);

  await agent.call("manage_notebook", { path, action: "rename", to: "moved.ipynb" });
  await window.showsInFront("moved.ipynb");
  await untilOpen(agent, "moved.ipynb");
  assert.match(await agent.call("run_code", { path: "moved.ipynb", code: "x + 41" }), /42/);

  await window.inside(
    async ({ vscode }, from, to) => {
      const edit = new vscode.WorkspaceEdit();
      edit.renameFile(vscode.Uri.file(from), vscode.Uri.file(to));
      await vscode.workspace.applyEdit(edit);
    },
    box.path("moved.ipynb"),
    box.path("by hand.ipynb"),
  );
  await untilOpen(agent, "by hand.ipynb");
  await becomes(() => agent.call("kernel_status"), /^by hand.ipynb .*kernel idle/m);
  assert.match(await agent.call("run_code", { path: "by hand.ipynb", code: "x + 42" }), /43/);

  await agent.call("manage_notebook", { path: "by hand.ipynb", action: "delete" });
  await window.showsInFront(undefined);
  await agent.refused("not_found", "read_notebook", { path: "by hand.ipynb" });
});

windowTest("without the serializer's export a call says so, and no edit is missed", async (context) => {
  const { box, window, agent, write } = context;
  const path = write("export.ipynb", "before");
  await window.open(path);
  await untilOpen(agent, path);
  await agent.call("read_notebook", { path });
  const swapExport = () =>
    window.inside(({ vscode }) => {
      const { exports } = vscode.extensions.getExtension("vscode.ipynb");
      [exports.exportNotebook, globalThis.takenExport] = [globalThis.takenExport, exports.exportNotebook];
    });
  await swapExport();
  await window.enter("before");
  await window.page.keyboard.type("_after");
  await window.shows(path, "sources", ["before_after"]);
  assert.match(await agent.refused("io_error", "read_notebook", { path }), /cannot export an open notebook/);
  await swapExport();

  // Nor is a file that has changed behind an unsaved document saved over.
  write(path, "from another program");
  assert.match(await agent.edit(path, { op: "insert", source: "more" }), /not yet saved/);
  assert.deepEqual((await window.notebook(path)).sources, ["before_after", "more"]);
  assert.deepEqual(box.sources(path), ["from another program"]);
});
