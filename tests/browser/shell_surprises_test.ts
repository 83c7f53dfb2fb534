/** The shell and History ask before a loss, and say only what is so. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { code, notebook } from "../support/notebooks.ts";
import { button, cell, openCells, PATH, saved, typeAtEnd } from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { chooseForFile, dropFile, entry, entryNames, tab, toast } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

const historyEntry = (page, number) =>
  page.locator("nb-history li").filter({ has: page.getByText(new RegExp(`^#${number}\\b`)) });

async function unfoldToUndo(page, number) {
  await historyEntry(page, number).locator(".entry").click();
  return historyEntry(page, number).getByRole("button", { name: "Undo this change" });
}

panelTest("uploads keep their endings and are listed, accents are found, and the front tab shows", async (panel) => {
  const { box, page, open } = panel;
  const titles = ["Café", "Straße", ...Array.from({ length: 10 }, (_, at) => `a rather long name ${at}`)];
  for (const title of titles) box.write(`${title}.ipynb`, notebook([code("")]));
  for (const name of ["data.tar.gz", "v1.2.gz", ".git", ".cache/x"]) box.write(name, "old");
  await open();
  const uploads = { "data.tar.gz": "data 2.tar.gz", "v1.2.gz": "v1.2 2.gz", ".env": ".env" };
  for (const [name, stored] of Object.entries(uploads)) {
    await dropFile(page.locator("nb-welcome"), name, "new");
    await entry(page, stored).waitFor();
  }
  assert.deepEqual((await entryNames(page)).filter((name) => name.startsWith(".")), [".env"]);
  await chooseForFile(page, ".env", "Delete");
  await toast(page, "Deleted .env.").getByRole("button", { name: "Undo" }).click();
  await becomes(() => box.text(".env"), "new");

  for (const title of titles.slice(2, 6)) await entry(page, `${title}.ipynb`).click();
  const isWhole = () =>
    tab(page, titles[5]).evaluate((tab) => {
      const [inner, outer] = [tab, tab.parentElement].map((one) => one.getBoundingClientRect());
      return inner.left >= outer.left - 1 && inner.right <= outer.right + 1;
    });
  await page.setViewportSize({ width: 760, height: 800 });
  await becomes(isWhole, true);
  await page.reload();
  await becomes(isWhole, true);

  for (const [typed, found] of [["cafe", "Café"], ["STRASSE", "Straße"]]) {
    await page.getByRole("searchbox", { name: "Filter by name" }).fill(typed);
    await becomes(() => entryNames(page), [`${found}.ipynb`]);
  }
});

panelTest("History asks before an undo that stops the kernel or deletes the file", async ({ box, page, open }) => {
  box.write("a.ipynb", notebook([code("1")]));
  const agent = await box.agent();
  await agent.call("manage_notebook", { path: "a.ipynb", action: "delete" });
  await agent.call("notebook_history", { path: "a.ipynb", restore: true });
  await agent.call("manage_notebook", { path: "a.ipynb", action: "rename", to: "in/a.ipynb" });
  await agent.call("run_code", { path: "in/a.ipynb", code: "kept = 42" });
  await open("in/a.ipynb");
  await button(page, "History").click();
  const undoMove = await unfoldToUndo(page, 3);
  await undoMove.click();
  await button(page, "Cancel").click();
  assert.match(await agent.call("run_code", { path: "in/a.ipynb", code: "kept" }), /42/);
  await undoMove.click();
  await button(page, "Move and stop kernel").click();
  await page.waitForURL(/\?path=a\.ipynb$/);

  await (await unfoldToUndo(page, 2)).click();
  await page.getByRole("heading", { name: "Delete a.ipynb?" }).waitFor();
  assert.ok(existsSync(box.path("a.ipynb")));
  await button(page, "Delete").click();
  await becomes(() => existsSync(box.path("a.ipynb")), false);
});

panelTest("an undo is made once and gives the cell back to its author; a stale export is told", async (panel) => {
  const { box, page } = panel;
  await openCells(panel, ["1"]);
  const agent = await box.agent();
  const write = (source) =>
    agent.call("edit_notebook", { path: PATH, operations: [{ op: "update", cellId: "c0", source }] });
  await agent.call("open_notebook", { path: PATH });
  await write("2");
  await agent.call("execute_cells", { path: PATH, all: true });
  await cell(page, 1).getByText(/Edited and run by/).waitFor();
  await typeAtEnd(page, 1, "0");
  await saved(panel, "20");
  await chooseForFile(page, PATH, "Export as HTML");
  await toast(page, "the outputs of 1 cell in it are out of date").waitFor();

  await button(page, "History").click();
  await (await unfoldToUndo(page, 3)).dblclick();
  await saved(panel, "2");
  await cell(page, 1).getByText(/Edited and run by/).waitFor();
  await historyEntry(page, 3).getByText("undone").waitFor();
  await (await unfoldToUndo(page, 2)).click();
  await cell(page, 1).getByText(/^\s*Edited by/).waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);

  // The host lists only the latest forty.
  await agent.call("open_notebook", { path: PATH });
  const insert = { path: PATH, operations: [{ op: "insert", source: "x" }] };
  for (let count = 0; count < 40; count++) await agent.call("edit_notebook", insert);
  await historyEntry(page, 45).waitFor();
  await agent.call("notebook_history", { path: PATH, entry: 4, restore: true });
  await historyEntry(page, 4).getByText("undone").waitFor();
  assert.doesNotMatch(await historyEntry(page, 3).innerText(), /undone/);
});
