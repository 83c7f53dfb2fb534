import assert from "node:assert/strict";
import { button, cell, openCells, PATH, press, saved } from "./notebook_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

panelTest("the agent's changes show in the cells, each to keep or undo, and outlast a reload", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, ["rate = 1\nprint(rate)", "gone = 2", "still = 3", "last = 4"]);
  const agent = await box.agent();
  await agent.call("read_notebook", { path: PATH });
  await agent.call("edit_notebook", {
    path: PATH,
    run: true,
    operations: [
      { op: "replace", cellId: "c0", oldText: "1", newText: "'<b>'" },
      { op: "delete", cellId: "c1" },
      { op: "move", cellId: "c3", after: "c0" },
      { op: "insert", source: "new = 5" },
    ],
  });
  const change = (what: string) => page.getByRole("group", { name: `Change: ${what}` });
  const choose = (what: string, name: string) => change(what).getByRole("button", { name }).click();
  await page.getByText("test-agent changed 4 cells").waitFor();
  await button(page, "Review").click();
  const lines = (what: string) => () => change(what).locator(".added, .removed").allInnerTexts();
  await becomes(lines("Edited"), ["-rate = 1", "+rate = '<b>'"]);
  await becomes(lines("Deleted cell"), ["-gone = 2"]);
  await cell(page, 2).getByText("Moved from cell 4").waitFor();
  await becomes(() => axeFindings(page), []);

  await choose("New cell", "Keep");
  await choose("Deleted cell", "Undo");
  await page.getByText("test-agent changed 2 cells").waitFor();
  await page.reload();
  await page.getByText("test-agent changed 2 cells").waitFor();
  await button(page, "Review").click();
  await choose("Moved", "Undo");
  await saved(panel, "rate = '<b>'\nprint(rate)", "gone = 2", "still = 3", "last = 4", "new = 5");
  await page.getByText("test-agent changed 1 cell").waitFor();
  await button(page, "Undo all").click();
  await page.locator(".comparison").waitFor({ state: "detached" });
  assert.deepEqual([box.sources(PATH)[0], box.cells(PATH)[0].outputs], ["rate = 1\nprint(rate)", []]);

  await press(page, "Control+z");
  await becomes(() => box.sources(PATH)[0], "rate = '<b>'\nprint(rate)");
  await button(page, "History").click();
  await page.getByRole("button", { name: /edited and ran/ }).click();
  await page.locator("nb-history .added").getByText("+<b>", { exact: true }).waitFor();

  await agent.edit(PATH, { op: "set_tags", cellId: "c2", tags: ["slow"] });
  await button(page, "Review").click();
  await becomes(lines("New tags"), ["+slow"]);
});
