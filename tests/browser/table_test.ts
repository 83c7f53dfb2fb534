import { button, editor, openCells, press } from "./notebook_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

const SALES = `import pandas as pd
sales = pd.DataFrame({"city": ["Oslo", "Lima ", "<b>Rome"] * 40, "units": range(120)})
sales.head(3)`;

panelTest("a data frame is sorted, filtered and summarised from its output and from Variables", async (panel) => {
  const { page } = panel;
  await openCells(panel, [SALES]);
  await editor(page, 1).click();
  await press(page, "Control+Enter");
  await button(page, "Sort, filter and summarise").waitFor();
  await button(page, "Sort, filter and summarise").click();
  await page.getByRole("heading", { name: "sales" }).waitFor();
  const table = page.locator("nb-table");
  const firstRow = () => table.locator("tbody:last-child tr:first-child > *").allInnerTexts();
  await button(page, "units").click();
  await button(page, "units").click();
  await becomes(firstRow, ["119", "<b>Rome", "119"]);
  await table.getByLabel("Filter city").pressSequentially("lima");
  await becomes(firstRow, ["118", '"Lima "', "118"]);
  await table.getByLabel("Filter units").fill("< ten");
  await table.getByRole("alert").getByText("units: Give a number").waitFor();
  await table.getByLabel("Filter units").fill("< 10");
  await table.getByText("Rows 1–3 of 3, filtered from 120").waitFor();
  await button(page, "Summaries").click();
  await becomes(() => table.locator(".summaries dd").allInnerTexts(), ["0", "1", "3", "0", "3", "1", "4", "4", "7"]);
  const clipped = (labels) => labels.filter((label) => label.scrollWidth > label.clientWidth).length;
  await becomes(() => table.locator(".summaries dt").evaluateAll(clipped), 0);
  await becomes(() => axeFindings(page), []);
  await button(page, "Reset").click();
  await becomes(firstRow, ["0", "Oslo", "0"]);
  await press(page, "Escape");

  await button(page, "Variables").click();
  await page.getByRole("button", { name: /^sales/ }).click();
  await button(page, "city").click();
  await becomes(firstRow, ["2", "<b>Rome", "2"]);
});
