/**
 * Makes docs/panel.png: the person runs an analysis of matplotlib's sample share prices, and an MCP client adds a plot.
 * It then changes the shares, which leaves the plot stale.
 * Run `deno task build`, then `deno run -A tests/browser/screenshot.ts`.
 */
import { join } from "node:path";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { PROJECT } from "../support/paths.ts";
import { editor } from "./notebook_page.ts";
import { launchBrowser, type Panel, withPanel } from "./panel.ts";
import { entry } from "./shell_parts.ts";

const path = "share prices.ipynb";

const INTRODUCTION = `## Ten years of technology shares
Growth a year is $(p_{2022} / p_{2012})^{1/10} - 1$, from monthly closing prices.`;

const LOAD = `%config InlineBackend.figure_format = "retina"
import pandas as pd
from matplotlib.cbook import get_sample_data

stocks = pd.read_csv(get_sample_data("Stocks.csv"), comment="#", index_col=0, parse_dates=True)
prices = stocks.loc["2012-01":"2022-01-01", ["AAPL", "MSFT", "AMZN", "GOOGL", "IBM"]].dropna()
growth = prices / prices.iloc[0]
pd.DataFrame({"multiple": growth.iloc[-1], "% a year": 100 * (growth.iloc[-1] ** 0.1 - 1)}).T.round(1)`;

const PLOT = `axes = growth.plot(figsize=(9.5, 2.5), xlabel="", ylabel="Value of $1")
axes.spines[["top", "right"]].set_visible(False)`;

async function stageAnalysis({ box, page, open }: Panel): Promise<void> {
  box.write(path, notebook([markdown(INTRODUCTION), code(LOAD)]));
  for (const name of ["volatility", "data/cleaning", "reports/summary"]) box.write(`${name}.ipynb`, notebook([]));
  await open("volatility.ipynb");
  await open(path);
  await editor(page, 2).click();
  await page.keyboard.press("Control+Enter");
  await page.locator("nb-output-area table").waitFor();
  const agent = await box.agent({ name: "agent" });
  await agent.run(path, PLOT);
  await page.locator("nb-output-area img").waitFor();
  const operations = [{ op: "replace", cellId: "c1", oldText: '"IBM"', newText: '"ADBE"' }];
  await agent.call("edit_notebook", { path, operations, run: true });
  await page.locator(".marks").getByText(/stale/i).waitFor();
}

if (import.meta.main) {
  const browser = await launchBrowser();
  await withPanel(browser, { viewport: { width: 1280, height: 870 }, deviceScaleFactor: 1.5 }, async (panel) => {
    await stageAnalysis(panel);
    await entry(panel.page, path).getByRole("img", { name: "Kernel idle" }).waitFor();
    await panel.page.mouse.move(100, 600);
    await panel.page.screenshot({ path: join(PROJECT, "docs", "panel.png"), animations: "disabled" });
  }).finally(() => browser.close());
}
