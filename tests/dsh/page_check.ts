/** The plugin in DSH's page: the panel, the cards, references and settings. */
import assert from "node:assert/strict";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { button, cell, editor, press } from "../browser/notebook_page.ts";
import { becomes, eventually } from "../browser/waiting.ts";
import { code, notebook } from "../support/notebooks.ts";
import { call } from "./rig.ts";
import { card, chat, composer, pageTest, photograph, say } from "./rig_page.ts";

const PATH = "sales.ipynb";
const TABLE =
  'import pandas as pd\nsales = pd.DataFrame({"month": ["Jan", "Feb", "Mar"], "units": [12, 19, 11]})\nsales';
const PLOT = 'sales.plot.bar(x="month", figsize=(5, 2.2));';
const CHART = 'import plotly.express as px\npx.line(sales, x="month", y="units", height=260)';

const insert = (source: string) => ({ op: "insert", source });
const chooser = (page: Page): Locator => page.getByRole("combobox", { name: "Notebook folder" });

async function runNewCell(page: Page, after: number, source: string): Promise<Locator> {
  await editor(page, after).click();
  await press(page, "Escape", "b");
  await cell(page, after + 1).and(page.locator(".current")).waitFor();
  await press(page, "Enter");
  await editor(page, after + 1).and(page.locator(":focus")).waitFor();
  await page.keyboard.insertText(source);
  await page.keyboard.press("Control+Enter");
  return cell(page, after + 1).locator("nb-output-area");
}

pageTest("a person and an agent share a notebook in DSH's page", async (dsh, page, test) => {
  const turn = (...lines: string[]) => chat(dsh, page, ...lines);

  await test.step("the side bar's entry works before any workspace or conversation", async () => {
    await page.goto(dsh.url);
    await button(page, "Notebook").click();
    await page.getByText("No folder for notebooks yet").waitFor();
    await photograph(page, "no-workspace");
  });

  const north = await dsh.addWorkspace("north");

  await test.step("the panel shows the notebook that the agent makes and runs", async () => {
    await page.reload();
    await button(page, "Notebook").click();
    await page.locator("nb-welcome").waitFor();
    await turn(
      call("open_notebook", { path: PATH, create: true }),
      call("edit_notebook", { path: PATH, operations: [insert(TABLE), insert(PLOT)], run: true }),
    );
    await cell(page, 1).getByRole("cell", { name: "Feb" }).waitFor();
    await cell(page, 2).locator("img").waitFor();
  });

  await test.step("the card has the code, the table and the plot", async () => {
    const edit = card(page, "Edit notebook");
    await becomes(() => edit.locator("pre.code").allTextContents(), [TABLE, PLOT]);
    await becomes(() => edit.getByRole("columnheader").allTextContents(), ["", "month", "units"]);
    await edit.locator("img").scrollIntoViewIfNeeded();
    await becomes(() => edit.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth > 100), true);
    await photograph(page, "light-en");
  });

  await test.step("the person and the agent use each other's variables", async () => {
    const output = await runNewCell(page, 2, "total = int(sales.units.sum())\ntotal");
    await output.getByText("42").waitFor();
    const [reply] = await turn(call("run_notebook_code", { path: PATH, code: "print(f'<b>{total + 1}</b>')" }));
    assert.match(reply, /<b>43<\/b>/);
    await card(page, "Run code").locator("section").getByText("<b>43</b>", { exact: true }).waitFor();
  });

  await test.step("an edit's card has its diff, and opens that cell in a closed panel", async () => {
    const cellId = await cell(page, 2).getAttribute("data-id");
    await button(page, "Close the notebook panel").click();
    const operations = [{ op: "replace", cellId, oldText: "bar", newText: "barh" }];
    await turn(call("edit_notebook", { path: PATH, operations }));
    const edit = card(page, "Edit notebook");
    await becomes(() => edit.locator("del, ins").allTextContents(), [`-${PLOT}`, `+${PLOT.replace("bar", "barh")}`]);
    await edit.getByRole("button", { name: "Open cell 2" }).click();
    await page.locator(`nb-cell.current[data-id="${cellId}"]`).waitFor();
  });

  await test.step("a refused call's card says why", async () => {
    await turn(call("execute_cells", { path: "missing.ipynb", all: true }));
    await card(page, "Run cells").getByText(/not_found/).waitFor();
    await photograph(page, "diff-and-refusal");
  });

  await test.step("a cell and an error reach the model as references", async () => {
    await editor(page, 1).click();
    await button(page, "Add this cell to the message").click();
    await composer(page).and(page.locator(":focus")).waitFor();
    await runNewCell(page, 3, "sales.profit");
    await button(page, "Ask about this error").click();
    await becomes(() => composer(page).inputValue(), `@${PATH} cell 1 @${PATH} error in cell 4 `);
    await photograph(page, "references");
    await composer(page).and(page.locator(":focus")).waitFor();
    await page.keyboard.type("Why?");
    await dsh.turnOf(() => page.keyboard.press("Enter"));
    const sent = dsh.model.requests.at(-1)!.messages.map(({ content }) => String(content))
      .find((content) => content.includes(`From ${PATH}, cell id=`))!;
    assert.ok(sent.includes(TABLE), sent);
    assert.match(sent, /sales\.profit\n```\nIt failed with:\n```\n[^]*AttributeError[^]*Why\?$/);
  });

  await test.step("a Plotly chart is drawn in its card and in the panel", async () => {
    await turn(call("edit_notebook", { path: PATH, operations: [insert(CHART)], run: true }));
    const edit = card(page, "Edit notebook");
    await edit.locator("nb-output-area").scrollIntoViewIfNeeded();
    await edit.frameLocator("iframe").getByText("Feb").waitFor();
    await edit.getByRole("button", { name: "Open cell 5" }).click();
    await cell(page, 5).frameLocator("iframe").getByText("Feb").waitFor();
    await photograph(page, "chart");
  });

  await test.step("a long run's card keeps its ends and its figure, and has the code that the reply leaves out", async () => {
    const figure = "display({'image/svg+xml': '<svg xmlns=\"http://www.w3.org/2000/svg\"/>'}, raw=True)";
    const sources = ["print(1)", "print(2)", "print(3)", figure, "print(5)", "1 / 0"];
    dsh.box.write("north/long.ipynb", notebook(sources.map((source) => code(source))));
    await turn(call("execute_cells", { path: "long.ipynb", all: true }));
    const run = card(page, "Run cells");
    await becomes(() => run.locator("pre.code").allTextContents(), ["print(1)", "print(2)", figure, "1 / 0"]);
    await run.locator("header").getByText("Failed").waitFor();
    await photograph(page, "long-run");
    await run.getByRole("button", { name: "Show 2 more" }).click();
    await run.getByText("print(5)").waitFor();
    assert.equal(await page.locator("nb-notebook").count(), 1, "A panel in use is left on its notebook.");
  });

  await test.step("cards name the cells that became stale, and say whether a notebook reproduces", async () => {
    const path = "stale.ipynb";
    dsh.box.write(`north/${path}`, notebook([code("rate = 1"), code("rate * 2")]));
    const operations = [{ op: "replace", cellId: "c0", oldText: "1", newText: "2" }];
    await turn(
      call("execute_cells", { path, all: true }),
      call("edit_notebook", { path, operations, run: true }),
      call("verify_notebook", { path }),
    );
    const stale = card(page, "Edit notebook").locator("section", { hasText: "Now stale" });
    await stale.getByRole("button", { name: "Open cell 2" }).waitFor();
    await card(page, "Verify notebook").locator("header").getByText("Does not reproduce").waitFor();
    await becomes(() => card(page, "Verify notebook").locator("del, ins").allTextContents(), ["-2", "+4"]);
    await photograph(page, "stale-and-verify");
  });

  await test.step("the panel takes room from the conversation, and can be resized or fill the window", async () => {
    const dock = page.locator("notebench-dock aside").first();
    const width = async () => (await dock.boundingBox())!.width;
    const before = await width();
    await page.getByRole("separator", { name: "Resize the notebook panel" }).press("ArrowLeft");
    await becomes(width, before + 32);
    await eventually(async () => {
      const input = (await composer(page).boundingBox())!;
      assert.ok(input.x + input.width <= (await dock.boundingBox())!.x);
    });
    await button(page, "Fill the window").click();
    await becomes(width, page.viewportSize()!.width);
    await button(page, "Show beside the conversation").click();
    await page.locator('[data-slot="sidebar.settings"] button').click();
    await photograph(page, "settings-over-panel");
    await button(page, "Close").click();
  });

  await test.step("the tab beside Chat has the same notebook, above the composer", async () => {
    await page.getByRole("tab", { name: "Notebook", exact: true }).click();
    await page.locator("notebench-tab").getByRole("cell", { name: "Feb" }).waitFor();
    await becomes(() => page.locator("nb-app").count(), 1);
    await eventually(async () => {
      const [app, input] = [(await page.locator("nb-app").boundingBox())!, (await composer(page).boundingBox())!];
      assert.ok(app.height > 400 && app.y + app.height <= input.y, JSON.stringify({ app, input }));
    });
    await photograph(page, "tab");
  });

  const south = await dsh.addWorkspace("south");

  await test.step("a notebook of the same name in another workspace has its own cells and kernel", async () => {
    dsh.box.write(`south/${PATH}`, notebook([code("'sales' in dir()")]));
    await chooser(page).selectOption(south.key);
    assert.deepEqual((await chooser(page).locator("option").allTextContents()).sort(), ["north", "south"]);
    await page.locator("nb-welcome").getByText("sales").click();
    await editor(page, 1).getByText("dir").click();
    await page.keyboard.press("Control+Enter");
    await cell(page, 1).getByText("False").waitFor();
    assert.equal(await page.locator("nb-cell").count(), 1);

    await button(page, "Add this cell to the message").click();
    await becomes(() => composer(page).inputValue(), `@${PATH} cell 1 `);
    await dsh.turnOf(() => composer(page).press("Enter"));
    assert.ok(JSON.stringify(dsh.model.requests.at(-1)).includes(`From ${south.path}/${PATH}, cell id=c0`));
    await chooser(page).selectOption(north.key);
    await cell(page, 1).getByRole("cell", { name: "Feb" }).waitFor();
  });

  await test.step("the settings card sets the root and the Python", async () => {
    Deno.mkdirSync(dsh.box.path("shelf"));
    await button(page, "Settings").click();
    await button(page, "Plugins").click();
    await page.locator("notebench-settings summary").click();
    await page.getByLabel("Root folder").fill(dsh.box.path("shelf"));
    await page.getByLabel("Python", { exact: true }).fill("python3");
    await page.locator("notebench-settings").getByRole("button", { name: "Save" }).click();
    await page.locator("notebench-settings").getByText("Saved").waitFor();
    await photograph(page, "settings");
    await becomes(() => chooser(page).locator("option").first().textContent(), "shelf");
    await becomes(() => Deno.readTextFileSync(join(dsh.home, "settings.yaml")), /python: python3/);
  });

  await test.step("the panel and the cards follow DSH's theme and language", async () => {
    await button(page, "General").click();
    await button(page, "Dark").click();
    await page.locator("nb-app[theme=dark]").waitFor();
    await button(page, "English").click();
    await page.getByRole("menuitem", { name: "中文" }).click();
    await page.locator("nb-app[lang=zh]").waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("tab", { name: "笔记本", exact: true }).waitFor();
    await page.getByRole("tab", { name: "对话", exact: true }).click();
    await page.getByRole("button", { name: "打开单元格 1" }).first().click();
    await page.locator("notebench-dock nb-cell").getByRole("cell", { name: "Feb" }).waitFor();
    await photograph(page, "dark-zh");
  });

  await test.step("the panel follows the person to another workspace's conversation", async () => {
    const [reply] = await dsh.turn(await dsh.converse(south), call("run_notebook_code", { path: PATH, code: "total" }));
    assert.match(reply, /NameError/);
    await page.setViewportSize({ width: 2000, height: 900 });
    const sideBar = page.locator('[data-slot="sidebar"]');
    await sideBar.getByText("south").click();
    await becomes(() => sideBar.getByText("Notebook work").count(), 2);
    await sideBar.getByText("Notebook work").first().click();
    await page.locator("nb-cell").getByText("False").waitFor();
    await card(page, "运行代码").locator("section").getByText(/NameError/).first().waitFor();
  });
});

pageTest("a failure to start is a message in the panel, and DSH goes on", async (dsh, page) => {
  await dsh.addWorkspace();
  await page.goto(dsh.url);
  await button(page, "Notebook").click();
  await page.getByRole("alert").getByText(/no-such-program/).waitFor();
  await photograph(page, "failure");
  await say(page, "Hello");
  await page.getByText("Done.").waitFor();

  dsh.patch([]);
  await becomes(async () => (await dsh.state().catch(() => ({ error: "reloading" }))).error, undefined);
  await button(page, "Try again").click();
  await page.locator("nb-welcome").waitFor();
}, { config: (box) => ({ binary: box.path("no-such-program") }) });

pageTest("the code that DSH asks about is on its card, and the person's own runs do not ask", async (dsh, page) => {
  await dsh.addWorkspace();
  dsh.box.write(PATH, notebook([code("6 * 7")]));
  await page.goto(dsh.url);
  await say(page, call("run_notebook_code", { path: PATH, code: "answer = 41" }));
  await card(page, "Run code").getByText("answer = 41").waitFor();
  await card(page, "Run code").getByRole("button", { name: `Open ${PATH}` }).click();
  await editor(page, 1).waitFor();
  await photograph(page, "approval");
  await dsh.turnOf(() => button(page, "Allow once").click());
  await (await runNewCell(page, 1, "answer + 1")).getByText("42").waitFor();
}, { mode: "workspace-write" });
