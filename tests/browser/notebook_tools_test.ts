import assert from "node:assert/strict";
import { assertValid, code, markdown, notebook } from "../support/notebooks.ts";
import { button, cell, editor, openCells, PATH, press, saved, typeAtEnd } from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { chooseForFile, toast } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

panelTest("a regular expression replaces one match or all, and the editor undoes it", async (panel) => {
  const { page } = panel;
  await openCells(panel, ["x = 1\ny = 2", "z = 3"]);
  await editor(page, 1).click();
  await press(page, "Control+f");
  await button(page, "Regular expression").click();
  await page.getByLabel("Find", { exact: true }).fill("(?<name>\\w) = (\\d)");
  await page.getByLabel("Replace with").fill("$2: $<name>");
  await press(page, "Enter");
  await saved(panel, "1: x\ny = 2", "z = 3");
  await press(page, "Escape", "Control+z");
  await saved(panel, "x = 1\ny = 2", "z = 3");
  await press(page, "Control+Home", "Control+f");
  await button(page, "Replace all").click();
  await saved(panel, "1: x\n2: y", "3: z");
});

panelTest("images that are pasted into Markdown become attachments", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, [markdown("See ")]);
  await cell(page, 1).getByText("See").click();
  await editor(page, 1).evaluate((target, pixel) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(pixel), (byte) => byte.charCodeAt(0));
    clipboardData.items.add(new File([bytes], "image.png", { type: "image/png" }));
    for (const _ of [1, 2]) target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, PIXEL);
  const bundle = { "image/png": PIXEL };
  await becomes(() => box.cells(PATH)[0].attachments, { "image.png": bundle, "image-2.png": bundle });
  await page.keyboard.type("!");
  await saved(panel, "See ![image.png](attachment:image.png)![image-2.png](attachment:image-2.png)!");
  await press(page, "Control+Enter");
  await becomes(() => page.locator("nb-markdown img").count(), 2);
  await assertValid(box.path(PATH));
});

panelTest("other languages are highlighted, by the names that their kernels give", async ({ box, page, open }) => {
  for (const [index, name] of ["R", "python3", "C++17", "C#", "SQL", "go"].entries()) {
    const path = box.write(
      `${index}.ipynb`,
      notebook([code("x + 12"), code("y + 34")], { metadata: { language_info: { name } } }),
    );
    await open(path);
    await page.locator("nb-notebook:visible .cm-line span").getByText("12").waitFor();
    await page.locator("nb-notebook:visible .sketch span").getByText("34").waitFor();
  }
});

panelTest("long output is copied without its colours, and a traceback fits a narrow box", async (panel) => {
  const { page } = panel;
  await openCells(panel, ["for n in range(2000): print(f'\\x1b[31m{n}\\x1b[0m')", "1 / 0"]);
  await button(page, "Run all cells").click();
  await becomes(() => cell(page, 2).locator("nb-terminal.error .lines").innerText(), /^ZeroDivisionError {2}Traceback/);
  await cell(page, 1).getByRole("button", { name: /^Copy/ }).click();
  const lines = Array.from({ length: 2000 }, (_, n) => n).join("\n");
  await becomes(async () => (await page.evaluate(() => navigator.clipboard.readText())).trimEnd(), lines);
}, { permissions: ["clipboard-read", "clipboard-write"] });

panelTest("an export has the latest typing, and overwrites nothing", async (panel) => {
  const { page, box } = panel;
  box.write("n.html", "mine");
  await openCells(panel, ["a"]);
  await typeAtEnd(page, 1, "_typed");
  await chooseForFile(page, PATH, "Export as HTML");
  await toast(page, "Wrote n 2.html").waitFor();
  assert.match(box.text("n 2.html"), /a_typed/);
  assert.equal(box.text("n.html"), "mine");
  for (const name of ["n.py", "n 2.py"]) {
    await chooseForFile(page, PATH, "Export as script");
    await toast(page, `Wrote ${name}`).waitFor();
    assert.match(box.text(name), /^# %%.*\na_typed$/m);
  }
});

panelTest("nothing of the board is offered when its tools are left out", async (panel) => {
  await openCells(panel, ["a"]);
  await button(panel.page, "Delete cell").waitFor();
  await becomes(() => panel.page.getByRole("button", { name: /\bboard/i }).count(), 0);
}, { args: ["--tools", "notebook"] });
