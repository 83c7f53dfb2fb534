/** Cards in a window too narrow to have the panel beside them, so that they are all that the person sees. */
import assert from "node:assert/strict";
import { button, editor } from "../browser/notebook_page.ts";
import { becomes } from "../browser/waiting.ts";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { call, runCell } from "./rig.ts";
import { also } from "./rig_model.ts";
import { card, pageTest, photograph, say } from "./rig_page.ts";

const path = "n.ipynb";
const VIEWPORT = { width: 480, height: 800 };
const CHART = `import altair as alt
alt.Chart(alt.Data(values=[{"n": 41}]), title="Lite", height=120).mark_bar().encode(y="n:Q")`;

pageTest("cards in a narrow window", async (dsh, page, test) => {
  const SOURCES = ["low = 1", "high = 2\nprint(high)"];
  await dsh.addWorkspace();
  dsh.box.write(path, notebook([markdown("# Title"), ...SOURCES.map((source) => code(source))]));
  await page.goto(dsh.url);

  async function asksAbout(title: string, line: string, shown: string[]): Promise<void> {
    await say(page, line);
    await button(page, "Reject").waitFor();
    await becomes(() => card(page, title).locator("pre.code").allTextContents(), shown);
    await photograph(page, `narrow-${title.toLowerCase().replace(" ", "-")}`);
    await dsh.turnOf(() => button(page, "Reject").click());
  }

  await test.step("a run that awaits approval shows the cells that it names, in its order", async () => {
    await asksAbout("Run cells", call("execute_cells", { path, cellIds: ["c2", "c1"] }), SOURCES.toReversed());
  });

  await test.step("a run of all cells shows every code cell", async () => {
    await asksAbout("Run cells", call("execute_cells", { path: dsh.box.path(path), all: true }), SOURCES);
    await asksAbout("Restart kernel", call("restart_kernel", { path, runAll: true }), SOURCES);
  });

  await test.step("a verification, and a run of what is stale, show every cell that may run", async () => {
    await asksAbout("Verify notebook", call("verify_notebook", { path }), SOURCES);
    await asksAbout("Run cells", call("execute_cells", { path, stale: true }), SOURCES);
  });

  await test.step("a small edit that runs shows the whole of its cell, as it would be", async () => {
    const operations = [{ op: "replace", cellId: "c2", oldText: "2", newText: "3" }];
    await asksAbout("Edit notebook", call("edit_notebook", { path, operations, run: true }), ["high = 3\nprint(high)"]);
  });

  await test.step("a run shows what an edit in the same answer has just written", async () => {
    const operations = [{ op: "update", cellId: "c1", source: "low = 0" }];
    await dsh.turnOf(() => say(page, call("open_notebook", { path })));
    const lines = [call("edit_notebook", { path, operations }), also(call("execute_cells", { path, cellIds: ["c1"] }))];
    await asksAbout("Run cells", lines.join("\n"), ["low = 0"]);
  });

  await test.step("a run of what is stale leaves out a cell that is up to date", async () => {
    await say(page, call("execute_cells", { path, cellIds: ["c1"] }));
    await dsh.turnOf(() => button(page, "Allow once").click());
    await asksAbout("Run cells", call("execute_cells", { path, stale: true }), [SOURCES[1]]);
  });

  await test.step("a rewind's card says what it did, without being unfolded", async () => {
    await dsh.turnOf(() => say(page, call("rewind_kernel", { path })));
    await card(page, "Rewind kernel").getByText(/Rewound the variables to before cell 2 ran\. Removed: low\./)
      .waitFor();
    await photograph(page, "narrow-rewind");
  });

  await test.step("a Vega chart is drawn in its card", async () => {
    await say(page, runCell(path, CHART));
    await dsh.turnOf(() => button(page, "Allow once").click());
    const edit = card(page, "Edit notebook");
    await edit.locator("nb-output-area").scrollIntoViewIfNeeded();
    await edit.frameLocator("iframe").getByText("Lite", { exact: true }).waitFor();
    await photograph(page, "narrow-vega");
  });

  await test.step("the panel fills the window, and gives way to the message that a cell is added to", async () => {
    await button(page, "Open cell 4").click();
    await editor(page, 4).click();
    assert.equal((await page.locator("notebench-dock aside").first().boundingBox())!.width, VIEWPORT.width);
    await photograph(page, "narrow-panel");
    await button(page, "Add this cell to the message").click();
    await page.locator("nb-app").waitFor({ state: "detached" });
  });

  await test.step("a call that gives a full path opens the notebook's own tab", async () => {
    await say(page, call("execute_cells", { path: dsh.box.path(path), cellIds: ["c1"] }));
    await button(page, "Reject").waitFor();
    await card(page, "Run cells").getByRole("button", { name: "Open cell 2" }).click();
    await page.locator('nb-cell.current[data-id="c1"]:visible').waitFor();
    await photograph(page, "narrow-full-path");
    assert.equal(await page.locator("nb-app").getByRole("tab").count(), 1);
  });
}, { mode: "workspace-write", browser: { viewport: VIEWPORT } });
