import assert from "node:assert/strict";
import { madeUp } from "../support/secrets.ts";
import { button, editor, openCells, PATH, press, retype } from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { chooseForFile } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

panelTest("the panel says when a run or an export stores a secret", async (panel) => {
  const { page, box } = panel;
  box.write("key", `ghp_${madeUp(36)}`);
  await openCells(panel, ['print(open("key").read())']);
  await editor(page, 1).click();
  await press(page, "Control+Enter");
  const notice = page.getByText("A secret is stored in this notebook");
  await notice.waitFor();
  await chooseForFile(page, PATH, "Export as Markdown");
  await page.getByText(/n\.md.* holds a secret/).waitFor();
  await retype(page, 1, "1");
  await press(page, "Control+Enter");
  await notice.waitFor({ state: "detached" });
});

panelTest("the panel's tables show how values differ", async (panel) => {
  const { page } = panel;
  const values = String.raw`["a b", "a   b", " a b", "a\xa0b", "", None]`;
  await openCells(panel, [`import pandas as pd\ndf = pd.DataFrame({"t ": ${values}})\ndf`]);
  await editor(page, 1).click();
  await press(page, "Control+Enter");
  await page.locator("nb-rich-output td").first().waitFor();
  const shown = ["a b", "a   b", "' a b'", "'a\\xa0b'", "''", "NaN"];
  assert.deepEqual(await page.locator("nb-rich-output td").allInnerTexts(), shown);
  await button(page, "Variables").click();
  await page.getByRole("button", { name: /^df/ }).click();
  const paged = ["a b", "a   b", '" a b"', '"a\\xa0b"', '""', "null"];
  await becomes(() => page.locator("nb-table tbody td").allInnerTexts(), paged);
});
