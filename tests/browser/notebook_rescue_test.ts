import assert from "node:assert/strict";
import { assertValid, code, markdown, notebook } from "../support/notebooks.ts";
import {
  button,
  editor,
  holdSaves,
  openCells,
  PATH,
  press,
  pressTwice,
  saved,
  shownSources,
  typeAtEnd,
} from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { tab, toast } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

panelTest("a cell with two texts is not run or reshaped, and taking theirs can be undone", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, ["a", "b"]);
  const release = await holdSaves(page);
  await typeAtEnd(page, 1, " mine");
  box.write(PATH, notebook([code("theirs"), code("b")]));
  await button(page, "Keep mine").waitFor();
  release();
  await press(page, "Shift+Enter", "ArrowLeft", "Control+Shift+Minus", "Escape", "Shift+m");
  await pressTwice(page, "d");
  await toast(page, "Choose one first").waitFor();
  await becomes(shownSources(page), ["a mine", "b"]);

  await button(page, "Take theirs").click();
  await editor(page, 1).getByText("theirs").waitFor();
  await toast(page, "Your text was dropped").getByRole("button", { name: "Undo" }).click();
  await button(page, "Keep mine").click();
  await saved(panel, "a mine", "b");
  await becomes(() => page.locator(".stray").count(), 0);
});

panelTest("a file that is deleted while it is open can be written back, with the typing since", async (panel) => {
  const { page, box } = panel;
  const outputs = [{ output_type: "stream", name: "stdout", text: "kept" }];
  await openCells(panel, [code("a", { execution_count: 1, outputs }), markdown("# b")], { minor: 4 });
  await page.getByText("kept").waitFor();
  Deno.removeSync(box.path(PATH));
  await page.getByText("file is not there").waitFor();
  await page.locator(".save-state.unsaved").waitFor();
  const refused = page.waitForResponse("**/api/save_source");
  await typeAtEnd(page, 1, "1");
  await refused;
  await button(page, "Save it again").click();
  await page.locator(".save-state.saved").waitFor();
  await saved(panel, "a1", "# b");
  const release = await holdSaves(page);
  await typeAtEnd(page, 1, "2");
  // The save that failed while the file was gone is no longer news.
  await page.locator(".save-state.saving").waitFor();
  release();
  await saved(panel, "a12", "# b");
  assert.equal(box.shown(PATH, 0), "kept");
  await becomes(() => page.locator(".notice").count(), 0);
  await assertValid(box.path(PATH));
});

panelTest("with the browser's storage full, typing is saved, or guarded until it can be", async (panel) => {
  const { page } = panel;
  await openCells(panel, ["a"]);
  await page.evaluate(() => {
    for (let size = 2 ** 22; size >= 1;) {
      try {
        localStorage.setItem(`filler${localStorage.length}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await typeAtEnd(page, 1, "1");
  await saved(panel, "a1");
  const warning = page.getByText("cannot keep your unsaved typing");
  await panel.restart(async () => {
    await page.keyboard.type("2");
    await warning.waitFor();
    await tab(page, "n").click({ button: "middle" });
    await button(page, "Cancel").click();
  });
  await saved(panel, "a12");
  await warning.waitFor({ state: "detached" });
});

panelTest("typing goes on after a save, though an agent changes the cell's type or deletes it", async (panel) => {
  const { page, box } = panel;
  const [agent] = await Promise.all([box.agent(), openCells(panel, ["a", "b"])]);
  const interfere = async (operation: object): Promise<void> => {
    await page.locator(".save-state.saved").waitFor();
    await agent.call("read_notebook", { path: PATH });
    await agent.edit(PATH, { cellId: "c0", ...operation });
  };
  await typeAtEnd(page, 1, "1");
  await saved(panel, "a1", "b");
  await interfere({ op: "set_type", type: "markdown" });
  await page.getByRole("group", { name: "Cell 1, Markdown" }).waitFor();
  await page.keyboard.type(" add");
  await saved(panel, "a1 add", "b");

  await interfere({ op: "delete" });
  await page.locator(".stray textarea:focus").waitFor();
  await page.keyboard.type(" more");
  await button(page, "Put it back as a cell").click();
  await saved(panel, "a1 add more", "b");

  await page.keyboard.type("!");
  await button(page, "Delete cell").click();
  await saved(panel, "b");
  await page.locator(".save-state.saved").waitFor();
  await becomes(() => page.locator(".stray").count(), 0);
});
