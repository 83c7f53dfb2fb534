import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { TINY_PNG } from "../../server/common/outputs/test_outputs.ts";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { writeParquet } from "../support/parquet.ts";
import { editor, press } from "./notebook_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import {
  chooseForFile,
  entry,
  openText,
  runFromPalette,
  tab,
  tableRows,
  tabNames,
  textEditor,
  toast,
} from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });

panelTest("CSV, Parquet and images are previewed, and follow the disk", async ({ box, page, open }) => {
  box.write("a.csv", "city;note\nKöln;<b>007</b>\n");
  box.write("big.csv", `n,text\n${`1,${"x".repeat(97)}\n`.repeat(60_000)}`);
  box.write("dot.png", Uint8Array.fromBase64(TINY_PNG));
  box.write("broken.jpg", "no picture");
  box.write(
    "mark.svg",
    '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><script>alert(1)</script></svg>',
  );
  await Promise.all([writeParquet(box.root, ["snappy"]), open()]);
  await entry(page, "a.csv").click();
  await becomes(() => tableRows(page), [["city", "note"], ["Köln", "<b>007</b>"]]);
  await becomes(() => axeFindings(page), []);
  box.write("a.csv", "city;note\nBonn;1");
  await becomes(() => tableRows(page), [["city", "note"], ["Bonn", "1"]]);
  await button(page, "Text").click();
  await textEditor(page).press("Control+End");
  await page.keyboard.type("2");
  await button(page, "Table").click();
  await becomes(() => tableRows(page), [["city", "note"], ["Bonn", "12"]]);

  await entry(page, "big.csv").click();
  await page.getByText("of 49,999+").waitFor();
  await entry(page, "snappy.parquet").click();
  await page.locator("nb-file:not([inert])").getByRole("button", { name: "Last rows" }).click();
  await becomes(async () => (await tableRows(page)).at(-1), ["249"]);

  await entry(page, "mark.svg").click();
  await page.getByText("30 × 20").waitFor();
  assert.match(await page.getByRole("img", { name: "mark.svg" }).getAttribute("src"), /^data:/);
  await entry(page, "broken.jpg").click();
  await page.getByText("cannot be shown as an image").waitFor();
  await entry(page, "dot.png").click();
  await page.reload();
  await becomes(() => page.getByRole("img", { name: "dot.png" }).evaluate((image) => image.naturalWidth > 0), true);
  await becomes(() => tabNames(page), ["a.csv", "big.csv", "snappy.parquet", "mark.svg", "broken.jpg", "dot.png"]);
});

panelTest("Markdown is previewed with the latest typing, and its links open tabs", async ({ box, page, open }) => {
  box.write("notes.md", "[the notebook](sub/n.ipynb)\n");
  box.write("sub/n.ipynb", notebook([code("linked"), markdown("[the data](../my%20data.csv)")]));
  box.write("my data.csv", "a,b\n1,2");
  await open();
  await openText(page, "notes.md");
  await page.keyboard.type("# Plan\n");
  await button(page, "Preview").click();
  await page.getByRole("heading", { name: "Plan" }).waitFor();
  await becomes(() => axeFindings(page), []);
  await page.getByRole("link", { name: "the notebook" }).click();
  await editor(page, 1).getByText("linked").waitFor();
  await page.getByRole("link", { name: "the data" }).click();
  await becomes(() => tableRows(page), [["a", "b"], ["1", "2"]]);
});

panelTest("files and folders move, with their tabs and typing", async ({ box, page, open }) => {
  box.write("a.txt", "");
  box.write("lib/b.txt", "");
  box.write("old/c.txt", "");
  await open();
  await openText(page, "a.txt");
  await page.keyboard.type("one");
  await chooseForFile(page, "a.txt", "Rename…");
  await page.getByRole("textbox", { name: "Name", exact: true }).and(page.locator(":focus")).waitFor();
  await press(page, "d", "Enter");
  await tab(page, "d.txt").waitFor();
  await entry(page, "d.txt").dragTo(entry(page, "lib"));
  await toast(page, "Moved d.txt to lib.").waitFor();
  await chooseForFile(page, "lib", "Move to…");
  await becomes(() => page.locator("nb-folder-picker button").allInnerTexts(), ["old"]);
  await page.locator("nb-folder-picker").getByRole("button", { name: "old" }).click();
  await button(page, "Move here").click();
  await tab(page, "d.txt").and(page.getByTitle("old/lib/d.txt")).waitFor();
  await textEditor(page).press("End");
  await page.keyboard.type(" two");
  await becomes(() => box.text("old/lib/d.txt"), "one two");
  await toast(page, "Moved lib to old.").getByRole("button", { name: "Undo" }).click();
  await becomes(() => ["lib/d.txt", "old/lib", "d.txt"].map((path) => existsSync(box.path(path))), [
    true,
    false,
    false,
  ]);
});

panelTest("deleted notebooks and files are listed after a restart, and come back", async (panel) => {
  const { box, page, open } = panel;
  box.write("sub/n.ipynb", notebook([code("kept")]));
  box.write("a.txt", "old");
  await open();
  await (await box.agent()).call("manage_notebook", { path: "sub/n.ipynb", action: "delete" });
  await openText(page, "a.txt");
  await page.keyboard.type("typed ");
  await chooseForFile(page, "a.txt", "Delete");
  await becomes(() => tabNames(page), []);
  await panel.restart(() => box.write("a.txt", "new"));
  await page.reload();
  await button(page, "Deleted files").click();
  await becomes(() => page.locator("nb-deleted-list small").allTextContents(), [
    `${box.root.split("/").at(-1)} · now · you`,
    "sub · now · test-agent",
  ]);
  await becomes(() => axeFindings(page), []);
  await button(page, "Restore a.txt").dblclick();
  await page.getByText("Restored as a 2.txt").waitFor();
  assert.deepEqual([box.text("a.txt"), box.text("a 2.txt"), existsSync(box.path("a 3.txt"))], [
    "new",
    "typed old",
    false,
  ]);
  await button(page, "Restore n.ipynb").click();
  await button(page, "Open n.ipynb").click();
  await editor(page, 1).getByText("kept").waitFor();
  await runFromPalette(page, "deleted files");
  await page.getByText("There is nothing to restore.").waitFor();
});

panelTest("the palette runs what applies in the shell, the notebook and the board, and opens files", async (panel) => {
  const { box, page, open } = panel;
  box.write("n.ipynb", notebook([code("ab")]));
  box.write("deep/er/Café menu.md", "# Menu");
  await open("n.ipynb");
  await editor(page, 1).click();
  await press(page, "End", "ArrowLeft", "Control+Shift+c");
  const labels = page.locator("nb-palette .label");
  await labels.getByText("Export as HTML").waitFor();
  assert.doesNotMatch((await labels.allTextContents()).join(), /New note,|Move up/);
  await becomes(() => axeFindings(page), []);
  await press(page, "Escape");
  await editor(page, 1).and(page.locator(":focus")).waitFor();
  await runFromPalette(page, "split");
  await becomes(() => box.sources("n.ipynb"), ["a", "b"]);
  await runFromPalette(page, "heading 2");
  await becomes(() => box.sources("n.ipynb"), ["a", "## b"]);
  await runFromPalette(page, "delete");
  await becomes(() => box.sources("n.ipynb"), ["a"]);
  await runFromPalette(page, "cafe");
  await page.getByRole("textbox", { name: "Café menu.md" }).and(page.locator(":focus")).waitFor();
  await runFromPalette(page, "dark");
  await page.locator("nb-app[theme=dark]").waitFor();
  await runFromPalette(page, "open the board");
  await page.locator("nb-board-surface").waitFor();
  await runFromPalette(page, "library");
  await page.locator("nb-board-library").waitFor();
});
