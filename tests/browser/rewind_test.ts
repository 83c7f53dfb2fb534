import assert from "node:assert/strict";
import { until } from "../support/product.ts";
import { button, cell, editor, openCells, PATH, press, saved } from "./notebook_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

const CELLS = [
  "rows = [1, 2]\nnumbers = (n for n in range(5))",
  "rows.append(3); extra = next(numbers)\nopen('out.txt', 'w').close()",
  "print(rows)",
];

async function valueIn(agent, expression) {
  return /^is (.*)$/m.exec(await agent.call("run_code", { path: PATH, code: `print("is", ${expression})` }))[1];
}

panelTest("a person rewinds from a cell, the list, an undo and a crash, and is told what came back", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, CELLS);
  const agent = await box.agent();
  await agent.call("read_notebook", { path: PATH });
  await agent.call("execute_cells", { path: PATH, all: true });
  const notice = (words) => page.locator(".notice").filter({ hasText: words });
  const rows = () => valueIn(agent, "rows");
  await button(page, "Review").click();
  await button(page, "Keep all").click();

  await editor(page, 2).click();
  await cell(page, 2).locator("[aria-haspopup=menu]").click();
  await page.getByRole("menuitem", { name: "Rewind to before this cell" }).click();
  assert.match(
    await notice("Rewound the variables to before cell 2 ran.").innerText(),
    /Restored: rows\. Removed: extra\.\nNot restored: numbers \(cell 1 makes it\)\.\n.*Written since: out\.txt\./,
  );
  assert.equal(await rows(), "[1, 2]");
  await button(page, "Undo rewind").dblclick();
  await notice("to before a rewind").waitFor();
  assert.equal(await rows(), "[1, 2, 3]");

  await press(page, "Control+k");
  await page.getByRole("combobox").fill("rewind to a check");
  await press(page, "Enter");
  const listed = page.getByRole("button", { name: /^Before cell 2 ran.*rows\.append\(3\)/ });
  await listed.waitFor();
  await becomes(() => axeFindings(page), []);
  await listed.click();
  await notice("before cell 2 ran").waitFor();
  assert.equal(await rows(), "[1, 2]");

  const agentRuns = (source) =>
    agent.call("edit_notebook", { path: PATH, run: true, operations: [{ op: "update", cellId: "c2", source }] });
  await agentRuns("rows.clear()");
  await page.locator(".notice").waitFor({ state: "detached" });
  await button(page, "Review").click();
  await button(page, "Undo all").click();
  await saved(panel, ...CELLS);
  await button(page, "Rewind them").click();
  await notice("before cell 3 ran").waitFor();
  assert.equal(await rows(), "[1, 2]");

  await agent.call("read_notebook", { path: PATH });
  await agentRuns("rows.reverse()");
  await agent.call("run_code", { path: PATH, code: "later = 1" });
  await button(page, "History").click();
  await page.getByRole("button", { name: /edited and ran/ }).first().click();
  await button(page, "Undo this change").click();
  await page.getByText("also takes back what 1 later run did").waitFor();
  await button(page, "Rewind them").click();
  await notice("Removed: later.").waitFor();
  assert.equal(await rows(), "[1, 2]");

  await agent.call("read_notebook", { path: PATH });
  await agentRuns("rows.append(9)");
  await agent.call("rewind_kernel", { path: PATH });
  await notice("test-agent rewound the variables to before cell 3 ran.").waitFor();
  await assert.rejects(agentRuns("rows.clear(); import ctypes; ctypes.string_at(0)"), /kernel_died/);
  await page.locator(".notice").first().getByText("its variables are saved as they were before cell 3 ran").waitFor();
  await button(page, "Rewind").click();
  await notice(/Restored: .*rows/).waitFor();
  assert.equal(await rows(), "[1, 2]");
});

panelTest("a resume is told once, and the stale button's plan names what it restores", async (panel) => {
  const { page, box } = panel;
  await panel.restart(async () => {
    const agent = await box.agent();
    await agent.call("open_notebook", { path: PATH, create: true });
    await agent.run(PATH, "rows = [1, 2]", "rows.append(3)");
    await agent.close();
    await until(async () => !(await box.status()).running);
  });
  await panel.open(PATH);
  await page.getByText("其变量已保存，将在下次运行时恢复").first().waitFor();
  await button(page, "运行全部单元格").click();
  const notice = page.locator(".notice").filter({ hasText: /此内核已从保存的变量继续[^]*已恢复：rows。/ });
  await notice.waitFor();
  assert.equal(await page.locator(".notice").count(), 1);
  await notice.getByRole("button").click();
  await page.reload();
  await page.locator(".kernel[data-state=idle]").waitFor();
  await page.locator(".cm-content, .sketch").last().click();
  await page.locator(".cm-content:focus").fill("rows.append(4)");
  await becomes(() => box.sources(PATH)[1], "rows.append(4)");
  await page.locator(".run-stale").hover();
  await page.getByRole("row", { name: /单元格 1 不运行：直接恢复 rows/ }).waitFor();
  assert.equal(await page.locator(".notice").count(), 0);
}, { locale: "zh-CN", env: () => ({ NOTEBENCH_IDLE_SECONDS: "0" }) });
