import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import {
  button,
  cell,
  editor,
  holdSaves,
  openCells,
  PATH,
  press,
  pressTwice,
  retype,
  saved,
  shownSources,
  typeAtEnd,
} from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { becomes, eventually } from "./waiting.ts";

panelTest("an outside edit shows and keeps the cursor, and a clash lets the person choose", async (panel) => {
  const { page, box } = panel;
  const [agent] = await Promise.all([box.agent({ name: "helper" }), openCells(panel, ["top\nmiddle\nend", "b"])]);
  await editor(page, 1).click();
  await press(page, "Control+Home", "ArrowDown", "End");
  box.write(PATH, notebook([code("new\ntop\nmiddle\nfinish"), code("b")]));
  await cell(page, 1).getByText("Changed on disk").waitFor();
  await press(page, "!");
  await saved(panel, "new\ntop\nmiddle!\nfinish", "b");
  await retype(page, 1, "a");
  await saved(panel, "a", "b");

  const choices = [["Keep mine", ["b+"]], ["Take theirs", ["theirs 1"]], ["Keep both", [
    "theirs 2",
    "theirs 1+",
  ]]] as const;
  for (const [round, [choice, sources]] of choices.entries()) {
    const release = await holdSaves(page);
    await typeAtEnd(page, 2, "+");
    await agent.call("read_notebook", { path: PATH });
    await agent.edit(PATH, { op: "update", cellId: "c1", source: `theirs ${round}` });
    release();
    await page.getByRole("group", { name: "Their text" }).getByText(`theirs ${round}`).waitFor();
    await becomes(() => editor(page, 2).innerText(), /\+$/);
    await button(page, "Conflict").waitFor();
    await button(page, choice).click();
    await saved(panel, "a", ...sources);
    await page.locator(".save-state.saved").waitFor();
  }
});

panelTest("a cell is the person's for as long as they are in it, and the agent is told", async (panel) => {
  const { page, box } = panel;
  const [agent] = await Promise.all([box.agent({ name: "helper" }), openCells(panel, ["total = 1"])]);
  const update = (source) => agent.edit(PATH, { op: "update", cellId: "c0", source });
  const read = () => agent.call("read_notebook", { path: PATH });
  await typeAtEnd(page, 1, "\n# from");
  await saved(panel, "total = 1\n# from");
  await becomes(read, /person is typing in cell c0/);
  assert.match(await agent.call("execute_cells", { path: PATH, stale: true }), /c0, so it may be unfinished/);

  const release = await holdSaves(page);
  await page.keyboard.type(" the");
  await update("import os\ntotal = 2\n# from");
  release();
  await saved(panel, "import os\ntotal = 2\n# from the");
  await read();
  assert.match(await update("total = sum(values)"), /they will choose/);
  await page.getByText("helper changed the same lines").waitFor();
  await page.keyboard.type(" finance");
  await button(page, "Keep both").press("Enter");
  await page.keyboard.type(" team");
  await saved(panel, "total = sum(values)", "import os\ntotal = 2\n# from the finance team");

  await press(page, "Escape");
  await eventually(async () => assert.doesNotMatch(await read(), /is typing/));
  await agent.edit(PATH, { op: "update", cellId: box.cells(PATH)[1].id, source: "rewritten" });
  await becomes(shownSources(page), ["total = sum(values)", "rewritten"]);
});

panelTest("Z takes back operations on cells, and typing only with a cell that it removes", async (panel) => {
  const { page } = panel;
  await openCells(panel, ["a", "b"]);
  await pressTwice(page, "d");
  await press(page, "Enter", "End", "!", "Escape", "z");
  await saved(panel, "a", "b!");
  await becomes(shownSources(page), ["a", "b!"]);
  await press(page, "b", "Enter", "c", "Escape", "z");
  await page.getByText("Your typing in that cell went with it").waitFor();
  await becomes(shownSources(page), ["a", "b!"]);
  await press(page, "Shift+z");
  await saved(panel, "a", "b!", "c");
  await press(page, "Control+z");
  await saved(panel, "a", "b!", "");
});

panelTest("typing in a cell that is deleted goes on, and is offered back after a reload", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, ["a", "b", "c"]);
  const release = await holdSaves(page);
  await typeAtEnd(page, 2, " typed");
  box.write(PATH, notebook([code("a"), code("c", { id: "c2" })]));
  await page.locator(".stray textarea:focus").waitFor();
  release();
  await page.keyboard.type(" and added");
  await page.reload();
  await button(page, "Put it back as a cell").click();
  await saved(panel, "a", "b typed and added", "c");
});

panelTest("unsaved typing outlives a reload, and each page keeps its own", async (panel) => {
  const { page, open } = panel;
  await openCells(panel, ["a", "b"]);
  await holdSaves(page);
  await typeAtEnd(page, 1, "1");
  const other = await page.context().newPage();
  await holdSaves(other);
  await open(PATH, { page: other });
  await typeAtEnd(other, 2, "2");
  await becomes(() => editor(other, 1).innerText(), "a");

  // It would take the drafts of a page that is away for two seconds, however slow the reload.
  await other.evaluate("setTimeout = () => 0");
  await page.reload();
  await becomes(shownSources(page), ["a1", "b"]);
  await other.close();
  await becomes(shownSources(page), ["a1", "b2"]);
  await page.route("**/api/save_source", (route) => route.continue());
  await page.reload();
  await saved(panel, "a1", "b2");
  await becomes(() => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("drafts"))), []);
});

panelTest("typing outlives a killed host, though the next gives the cells new handles", async (panel) => {
  const { page } = panel;
  await openCells(panel, ["a", "b", "c"], { minor: 4 });
  await typeAtEnd(page, 2, " saved");
  await saved(panel, "a", "b saved", "c");
  const handle = await cell(page, 2).getAttribute("data-id");
  await panel.restart(async () => {
    await page.keyboard.type(" offline");
    await page.getByText("Not saved", { exact: true }).waitFor();
  });
  await saved(panel, "a", "b saved offline", "c");
  await eventually(async () => assert.notEqual(await cell(page, 2).getAttribute("data-id"), handle));
  await page.keyboard.type(" on");
  await saved(panel, "a", "b saved offline on", "c");

  await panel.restart(async () => {
    await page.keyboard.type(" closed");
    await page.goto("about:blank");
  });
  await panel.open(PATH);
  await saved(panel, "a", "b saved offline on closed", "c");
});

panelTest("typing waits out a broken file, and follows a rename", async (panel) => {
  const { page, box } = panel;
  const [agent] = await Promise.all([box.agent(), openCells(panel, ["a"])]);
  const whole = box.text(PATH);
  box.write(PATH, "<<<<<<< ours");
  await page.getByText("git has left this notebook in conflict").waitFor();
  await typeAtEnd(page, 1, "1");
  await page.getByText("Not saved", { exact: true }).waitFor();
  box.write(PATH, whole);
  await saved(panel, "a1");

  const release = await holdSaves(page);
  await page.keyboard.type("2");
  await agent.call("manage_notebook", { path: PATH, action: "rename", to: "m.ipynb" });
  await page.waitForURL(/m\.ipynb/);
  release();
  await press(page, "3", "Control+s");
  await becomes(() => box.sources("m.ipynb"), ["a123"]);
});
