/** What the window offers the person around an agent's runs. */
import assert from "node:assert/strict";
import { PYTHON } from "../support/paths.ts";
import { OWN, untilOpen } from "./rig.ts";
import { windowTest } from "./shared_window.ts";

// VS Code drops a fourth toast within 800 ms, so this comes before the test that shows three.
windowTest("the window shows what is being installed for a kernel", async ({ box, window, agent, write }) => {
  const path = write("bare.ipynb", "6 * 7");
  await new Deno.Command(PYTHON, { args: ["-m", "venv", "--without-pip", box.path("bare")] }).output();
  await window.open(path, OWN);
  await untilOpen(agent, path);
  const notice = window.page.locator(".notification-toast", { hasText: "Installing one beside it" });
  await Promise.all([
    notice.waitFor().then(() => window.screenshot("installing")),
    agent.call("open_notebook", { path, kernel: box.path("bare/bin/python") })
      .then(() => agent.call("execute_cells", { path, all: true })),
  ]);
  await window.output("42");
  await notice.waitFor({ state: "hidden" });
  assert.equal(box.shown(path, 0), "42");
});

windowTest("one command takes back an agent's batch with its run, and keeps the person's typing", async (context) => {
  const { box, window, agent, write } = context;
  const path = write("taken back.ipynb", "print('old')", "mine");
  await window.open(path, OWN);
  await untilOpen(agent, path);
  await agent.call("read_notebook", { path });
  await agent.call("execute_cells", { path, cellIds: ["c0"] });
  const operations = [{ op: "update", cellId: "c0", source: "print('new')" }, { op: "insert", source: "6 * 7" }];
  await agent.call("edit_notebook", { path, operations, run: true });
  await window.output("42");
  await window.enter("mine");
  await window.page.keyboard.type(" = 1");
  await window.command("workbench.action.files.save");

  await window.page.locator(".notebook-toolbar-container:visible").getByText("Undo Agent").click();
  await window.page.getByText('Undid "edit and run" by http-agent').first().waitFor();
  await window.output("old");
  await window.screenshot("undo-agent");
  const { sources, outputs, isDirty } = await window.notebook(path);
  assert.deepEqual([sources, outputs, isDirty], [["print('old')", "mine = 1"], ["old\n", ""], false]);
  assert.deepEqual([box.sources(path), box.shown(path, 0), box.cells(path)[0].execution_count], [sources, "old\n", 1]);
  await window.command("notebench.undoAgent");
  assert.equal(box.shown(path, 0), "");
  await window.command("notebench.undoAgent");
  await window.page.getByText("No change by an agent is left").first().waitFor();
  await window.command("notifications.clearAll");
});
