import assert from "node:assert/strict";
import { gate } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { button, cell, editor, openCells, PATH, press, pressTwice, retype, saved, typeAtEnd } from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { becomes, eventually } from "./waiting.ts";

panelTest("a person and an agent share one notebook and one kernel", async (panel) => {
  const { page, box } = panel;
  const [agent] = await Promise.all([box.agent({ name: "helper" }), openCells(panel, [""])]);
  const calls: string[] = [];
  page.on("request", (request) => calls.push(request.url().split("/").at(-1)!));
  await editor(page, 1).click();
  // In one task, so that no autosave can come between the typing and the run.
  await editor(page, 1).evaluate((target) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "mine = 20");
    target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", shiftKey: true, bubbles: true }));
  });
  await press(page, ..."mine");
  await saved(panel, "mine = 20", "mine");
  await cell(page, 1).locator(".done").waitFor();
  assert.ok(!calls.includes("execute_cells"), "Saving and running a typed cell is one call");
  await until(async () => (await agent.call("kernel_status")).includes(box.cells(PATH)[1].id));

  await agent.start(PATH, `theirs = mine + 2\n${gate()}`);
  await cell(page, 3).locator("nb-output-area").getByText("started").waitFor();
  await cell(page, 3).getByText("Edited and run by helper").waitFor();
  await cell(page, 3).getByText("Running").waitFor();
  await page.keyboard.type(" + theirs");
  await press(page, "Control+Enter");
  await cell(page, 2).getByText("Queued").waitFor();
  box.write("go", "");
  await cell(page, 2).locator("nb-output-area").getByText("42").waitFor();
  await page.getByRole("button", { name: /^Kernel:.*Idle/ }).waitFor();

  await press(page, "Enter", "Control+a", ..."os.getcw", "Tab");
  await page.getByRole("option", { name: /getcwdb/ }).waitFor();
  await press(page, "Enter", "Shift+Tab");
  await page.getByText("current working directory").waitFor();
  await press(page, "Escape", "(", ")");
  await becomes(() => box.sources(PATH)[1], "os.getcwd()");

  // The next cell stays in view under output that comes late, and so does the end of that output.
  await press(page, "Control+a");
  await page.keyboard.insertText("print('line\\n' * 90)");
  await press(page, "Shift+Enter");
  await cell(page, 2).locator("nb-output-area").getByText("line").waitFor();
  await becomes(async () => {
    const { y } = (await cell(page, 3).boundingBox())!;
    return y > 600 && y < 780;
  }, true);
});

panelTest("runs take input, stop at an interrupt, and go above, below and through a restart", async (panel) => {
  const { page, box } = panel;
  const choose = async (menu: string | RegExp, item: string): Promise<void> => {
    await page.getByRole("button", { name: menu }).click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  const counts = () => box.cells(PATH).map(({ execution_count }) => execution_count);
  await openCells(panel, ["print(input('Name?').upper())", "import time; print('asleep'); time.sleep(600)", "3"]);
  await button(page, "Run all cells").click();
  await page.locator(".input-prompt input:focus").waitFor();
  await press(page, ..."ada", "Enter");
  await page.getByText("ADA").first().waitFor();
  await cell(page, 2).locator("nb-output-area").getByText("asleep").waitFor();
  await pressTwice(page, "i");
  await cell(page, 2).getByText("KeyboardInterrupt").first().waitFor();
  await becomes(counts, [1, 2, null]);

  await retype(page, 1, "1");
  await retype(page, 2, "2");
  await choose("Cell actions", "Run this and all below");
  await becomes(counts, [1, 3, 4]);
  await choose("Cell actions", "Run all above");
  await becomes(counts, [5, 3, 4]);
  await typeAtEnd(page, 3, "3");
  await choose(/^Kernel:/, "Restart and run all");
  await button(page, "Restart and run all").click();
  await becomes(() => [counts(), box.shown(PATH, 2)], [[1, 2, 3], "33"]);
  await retype(page, 3, "import os; os._exit(3)");
  await press(page, "Control+Enter");
  await page.locator(".notice.error", { hasText: "could not be completed" }).getByRole("button", { name: "Dismiss" })
    .click();
  await page.locator(".notice").waitFor({ state: "detached" });
  await retype(page, 3, "3");
  await press(page, "Control+Enter");
  await cell(page, 3).locator(".done").waitFor();
  await choose(/^Kernel:/, "Stop kernel");
  await button(page, "Stop kernel").click();
  await page.getByRole("button", { name: /^Kernel:.*No kernel/ }).waitFor();
});

panelTest("a prompt far down the notebook is brought into view", async (panel) => {
  const { page } = panel;
  await openCells(panel, [...Array(100).fill("1"), "input('Far?')"]);
  await button(page, "Run all cells").click();
  const field = page.locator(".input-prompt input:focus");
  await field.waitFor();
  await eventually(async () => {
    const { y, height } = await field.boundingBox();
    assert.ok(y > 0 && y + height <= page.viewportSize().height, `The field is at ${y}`);
  });
});

panelTest("the rest of an answer is not taken for commands when an agent ends the prompt", async (panel) => {
  const { page, box } = panel;
  const [agent] = await Promise.all([box.agent(), openCells(panel, ["input()"])]);
  await button(page, "Run all cells").click();
  await page.locator(".input-prompt input:focus").waitFor();
  await press(page, "h");
  await agent.call("interrupt_kernel", { path: PATH });
  await page.locator(".input-prompt").waitFor({ state: "detached" });
  await press(page, ..."bdd");
  await retype(page, 1, "kept");
  await saved(panel, "kept");
  const summaries = async () => (await agent.json("notebook_history", { path: PATH })).entries.map(({ what }) => what);
  await becomes(summaries, ["edit", "run"]);
});

panelTest("what is typed ahead of a prompt answers it, and is not taken for commands", async (panel) => {
  const { page, box } = panel;
  const wait = (name: string) => `while not os.path.exists("${name}"): time.sleep(0.01)`;
  const sources = [
    `import getpass, os, time\nname = input()\n${wait("one")}\nfirst = getpass.getpass()`,
    `${wait("two")}\nprint(name, first, getpass.getpass())`,
  ];
  await openCells(panel, sources);
  await button(page, "Run all cells").click();
  const field = page.locator(".input-prompt input:focus");
  await field.waitFor();
  await press(page, ..."ada", "Enter");
  await field.waitFor({ state: "detached" });
  await press(page, ..."x2dd", "Enter", ..."max");
  await page.getByText("Your keys are kept").waitFor();
  box.write("one", "");
  box.write("two", "");
  await becomes(() => field.inputValue(), "max");
  await press(page, "1", "Enter");
  await becomes(() => box.shown(PATH, 1), /ada x2dd max1/);
  await saved(panel, ...sources);
  await page.locator(".run-state.running").waitFor({ state: "detached" });
  await press(page, "b");
  await becomes(() => box.sources(PATH).length, 3);
});

panelTest(
  "keys ahead of a library's prompt are kept from the first that is no command, and later all",
  async (panel) => {
    const { page, box } = panel;
    const wait = `while not os.path.exists("go"): time.sleep(0.01)\n  os.remove("go")`;
    box.write("vault.py", `import getpass, os, time\ndef login():\n  ${wait}\n  return getpass.getpass()`);
    const sources = ["import vault; print('got', vault.login())", "kept = 1"];
    await openCells(panel, sources);
    for (const password of ["secx2dd", "max1"]) {
      await editor(page, 1).click();
      await press(page, "Shift+Enter");
      await cell(page, 1).locator(".run-state.running").waitFor();
      await press(page, ...password);
      box.write("go", "");
      await becomes(() => page.locator(".input-prompt input:focus").inputValue(), password);
      await press(page, "Enter");
      await becomes(() => box.shown(PATH, 0), new RegExp(`got ${password}`));
      await saved(panel, ...sources);
      await page.locator(".run-state.running").waitFor({ state: "detached" });
      await page.reload();
    }
  },
);

panelTest(
  "keys that outrun the host answer its prompts, and a run stops counting once the host is gone",
  async (panel) => {
    const { page, box } = panel;
    const sources = ["print('got', *[input() for _ in range(4)])", "import time; time.sleep(600)"];
    await openCells(panel, sources);
    await page.locator("nb-cell-list:focus").waitFor();
    async function typeBeforeCall(name, keys) {
      const { promise: typed, resolve } = Promise.withResolvers();
      await page.route(`**/api/${name}`, (route) => typed.then(() => route.continue()), { times: 1 });
      await press(page, ...keys);
      resolve();
    }
    await typeBeforeCall("execute_cells", ["Shift+Enter", ..."x1"]);
    await becomes(() => page.locator(".input-prompt input:focus").inputValue(), "x1");
    await typeBeforeCall("wait_for_run", ["Enter", "m", "Enter", "b", "Enter", "r", "Enter"]);
    await becomes(() => box.shown(PATH, 0), /got x1 m b r/);
    await saved(panel, ...sources);

    await button(page, "Run and go to the next cell").click();
    const mark = cell(page, 2).locator(".run-state");
    await becomes(() => mark.innerText(), /Running/);
    await panel.restart(() => becomes(() => mark.innerText(), "No contact"));
  },
);
