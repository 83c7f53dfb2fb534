import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { button, cell, openCells, PATH } from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

panelTest("the panel names a missing kernel and mends it, and stops at a script that raises", async (panel) => {
  const { page, box } = panel;
  box.write("bad.py", "raise ValueError('bad')");
  const metadata = { kernelspec: { display_name: "Theirs", language: "python", name: "team-env" } };
  await openCells(panel, ["%run bad.py", "print('below')"], { metadata });
  await button(page, "Run all cells").click();
  await cell(page, 1).getByText(/failed/i).first().waitFor();
  const notice = page.getByRole("alert").filter({ hasText: "team-env" });
  await notice.waitFor();
  await button(page, "Name the default kernel").click();
  await notice.waitFor({ state: "detached" });
  assert.equal(JSON.parse(box.text(PATH)).metadata.kernelspec.name, "python3");
  assert.equal(box.shown(PATH, 1), "");
});

panelTest("a failed start and a dead kernel are explained in the person's words and language", async (panel) => {
  const { page } = panel;
  const kernelspec = { display_name: "Racket", language: "racket", name: "racket" };
  await openCells(panel, ["1"], { metadata: { kernelspec, language_info: { name: "racket" } } });
  await page.locator("nb-cell-list").press("Control+Enter");
  await becomes(() => page.locator(".notice.error").innerText(), /^运行未能完成。 未安装 racket 的内核。[^a-z]*$/);

  const path = panel.box.write("dies.ipynb", notebook([code("")]));
  const agent = await panel.box.agent();
  const pid = /pid (\d+)/.exec(await agent.call("run_code", { path, code: "import os; print('pid', os.getpid())" }))[1];
  await panel.open(path);
  Deno.kill(Number(pid), "SIGKILL");
  const notice = page.locator("nb-notebook:visible .notice.error");
  await becomes(() => notice.innerText(), /^内核已[^a-z]*$/);
  await notice.locator("summary").click();
  await notice.getByText("was killed by SIGKILL").waitFor();
}, { locale: "zh-CN", env: () => ({ NOTEBENCH_CHECKPOINTS: "0" }) });
