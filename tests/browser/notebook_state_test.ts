import assert from "node:assert/strict";
import { code, gate, markdown, notebook, printed } from "../support/notebooks.ts";
import { button, cell, editor, openCells, PATH, press, retype } from "./notebook_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

const marks = (page) => () => page.locator("nb-cell .freshness").allInnerTexts();

panelTest("cells say whether they are up to date and why not, and just the stale ones are run", async (panel) => {
  const { page, box } = panel;
  const cells = [code("a = 1", { execution_count: 7 }), "b = a + 1", "print(b)", "unrelated = 0"];
  const [agent] = await Promise.all([box.agent(), openCells(panel, cells)]);
  const counts = () => box.cells(PATH).map(({ execution_count }) => execution_count);
  await becomes(marks(page), ["Not run on this kernel"]);
  await button(page, "Run all cells").click();
  await becomes(marks(page), Array(4).fill("Up to date"));

  await retype(page, 1, "a = 10");
  await cell(page, 1).getByText("Edited since it ran").waitFor();
  await press(page, "Control+Enter");
  await becomes(counts, [5, 2, 3, 4]);
  await cell(page, 1).getByText("Up to date").waitFor();
  await cell(page, 2).getByText("Stale: a changed").waitFor();
  await cell(page, 3).getByText(/^Stale/).waitFor();
  await becomes(() => axeFindings(page), []);
  await button(page, "Verify").click();
  await button(page, "Verify now").click();
  await page.locator("nb-verify li", { hasText: "Cell 3" }).getByText("It was stale").waitFor();
  await page.getByText("Run the stale cells, and verify again.").waitFor();
  await button(page, "Run stale cells 2").click();
  await becomes(() => [counts(), box.shown(PATH, 2)], [[5, 6, 7, 4], "11\n"]);
  await becomes(marks(page), Array(4).fill("Up to date"));
  await page.locator(".run-stale").waitFor({ state: "detached" });

  await agent.call("run_code", { path: PATH, code: "b = 0" });
  await cell(page, 3).getByText("Stale: b changed").waitFor();
  await editor(page, 1).click();
  await button(page, "Delete cell").click();
  await cell(page, 1).getByText("Uses a, which no cell above defines").waitFor();
});

panelTest(
  "a file that changes shows by itself, and the button says what it would run, or that nothing will",
  async (panel) => {
    const { page, box } = panel;
    box.write("rate.txt", "1");
    const cells = ["rate = int(open('rate.txt').read())", "print(rate)", "import os\nos.system('true')"];
    const [agent] = await Promise.all([box.agent(), openCells(panel, cells)]);
    let runs = 0;
    await page.route("**/api/execute_cells", (route) => {
      if (!route.request().postDataJSON().dryRun) runs++;
      return route.continue();
    });
    await button(page, "Run all cells").dblclick();
    await becomes(marks(page), ["Up to date", "Up to date", "Runs another program"]);
    box.write("rate.txt", "2");
    await becomes(marks(page), ["Stale: rate.txt changed", "Stale: rate changed", "Runs another program"]);
    await button(page, "Run stale cells 2").hover();
    await page.getByRole("tooltip").getByText("If rate turns out different").waitFor();
    await button(page, "Run stale cells 2").dblclick();
    await becomes(() => box.shown(PATH, 1), "2\n");

    await agent.call("read_notebook", { path: PATH });
    await agent.edit(PATH, { op: "delete", cellId: "c0" });
    await button(page, "Run stale cells 1").click();
    await page.getByText("No cell needs to run. One uses a name").waitFor();
    assert.equal(runs, 3);
  },
);

panelTest("variables follow anyone's runs, unfold, and a table is paged", async (panel) => {
  const { page, box } = panel;
  const frame = `import pandas as pd
wide = pd.DataFrame({f"c{n}": [None, *range(1, 120)] for n in range(60)})
settings = {"<b>key</b>": [1, 2]}`;
  const [agent] = await Promise.all([box.agent(), openCells(panel, [frame])]);
  const view = page.locator("nb-variables");
  await button(page, "Variables").click();
  await view.getByText(/no variables yet|Run a cell/).waitFor();
  await button(page, "Run all cells").click();
  await view.getByRole("button", { name: /^settings dict length 1/ }).click();
  await view.getByRole("term").getByText("<b>key</b>").waitFor();
  await agent.call("run_code", { path: PATH, code: "settings['more'] = 42; scratch = 'new'" });
  await view.getByRole("definition").getByText("42").waitFor();
  await view.getByRole("searchbox").fill("S");
  await becomes(() => view.locator(".row b").allInnerTexts(), ["scratch", "settings"]);
  await view.getByRole("searchbox").fill("");

  await view.getByRole("button", { name: /^wide .*120 × 60/ }).click();
  const table = page.locator("nb-table");
  const firstRow = async () => (await table.locator("tbody tr:first-child > *").allInnerTexts()).slice(0, 2);
  await table.getByRole("columnheader", { name: "c0 float64 · 1 null" }).waitFor();
  await becomes(firstRow, ["0", "null"]);
  await button(page, "Last rows").click();
  await table.getByText("Rows 101–120 of 120").waitFor();
  await button(page, "Next columns").click();
  await table.getByRole("columnheader", { name: /^c59/ }).waitFor();
  await table.getByLabel("Go to row").fill("8");
  await press(page, "Enter");
  await becomes(firstRow, ["7", "7.0"]);
  await becomes(() => axeFindings(page), []);
  await agent.call("run_code", { path: PATH, code: "wide = wide.iloc[:3, :2]" });
  await table.getByText("Rows 1–3 of 3").waitFor();
  await press(page, "Escape");
  await table.waitFor({ state: "detached" });
  await agent.call("restart_kernel", { path: PATH, stop: true });
  await view.getByText("Run a cell").waitFor();
});

panelTest("Verify gives each cell's result and diff, can be stopped, and leaves the file alone", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, [
    markdown("# Title"),
    code("print(1)", printed("1\n")),
    code("print('<new>')", printed("old\n")),
    code(gate(), printed("started\n")),
    "missing",
    "1",
  ]);
  const before = box.text(PATH);
  const view = page.locator("nb-verify");
  const verdicts = () => view.locator(".verdict").allInnerTexts();
  await button(page, "Verify").click();
  await button(page, "Verify now").click();
  await becomes(verdicts, ["Same", "Differs", "Running", "Not run", "Not run"]);
  await button(page, "Stop").click();
  await view.getByText("Stopped", { exact: true }).waitFor();

  box.write("go", "");
  await button(page, "Verify again").click();
  await view.getByText("It does not reproduce").waitFor();
  await becomes(verdicts, ["Same", "Differs", "Same", "Fails", "Not compared"]);
  await becomes(() => view.locator(".removed, .added").allInnerTexts(), ["-old", "+<new>"]);
  await view.locator("small").getByText("NameError").waitFor();
  await becomes(() => axeFindings(page), []);
  await becomes(() => box.text(PATH), before);

  await view.getByRole("button", { name: /^Cell 5 missing/ }).click();
  await page.locator("nb-cell.current").getByText("missing", { exact: true }).waitFor();
  await retype(page, 5, "2");
  await view.getByText("The notebook has changed since.").waitFor();
  await retype(page, 3, "print('old')");
  await button(page, "Verify again").click();
  await view.getByText("It runs, and what could be compared is the same").waitFor();

  box.write(PATH, notebook([code("1")]));
  await view.getByText("The notebook has changed since.").waitFor();
  await button(page, "Verify again").click();
  await view.getByText("It runs, but nothing was compared").waitFor();
  box.write(PATH, notebook([code("print(1)", printed("1\n"))]));
  await view.getByText("The notebook has changed since.").waitFor();
  await button(page, "Verify again").click();
  await view.getByText("It reproduces").waitFor();
}, { colorScheme: "dark" });

panelTest("a long verification lists what went wrong first, and the rest on request", async (panel) => {
  const { page } = panel;
  const same = Array.from({ length: 120 }, () => code("print(1)", printed("1\n")));
  await openCells(panel, [...same, code("print('new')", printed("old\n")), "missing"]);
  const rows = page.locator("nb-verify .row");
  await button(page, "Verify").click();
  await button(page, "Verify now").click();
  await button(page, "Verify again").waitFor();
  const firstRows = async () => (await rows.allTextContents()).slice(0, 3).map((row) => /Cell \d+/.exec(row)[0]);
  await becomes(firstRows, ["Cell 122", "Cell 121", "Cell 1"]);
  await button(page, "Show more (22 hidden)").click();
  await becomes(() => rows.count(), 122);
});
