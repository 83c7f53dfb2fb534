import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { panelTest } from "./panel.ts";
import { toast } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

const path = "a.ipynb";

panelTest("history says who changed what, shows a diff, and undoes one entry", async ({ box, page, open }) => {
  box.write(path, notebook([code("x = 1"), code("y = 1")]));
  const agent = await box.agent({ name: "<b>helper</b>" });
  await agent.call("open_notebook", { path });
  await open(path);
  await page.getByRole("button", { name: "History" }).click();
  const history = page.locator("nb-history");
  await history.getByText("Nothing has changed yet.").waitFor();
  await agent.edit(path, { op: "update", cellId: "c0", source: "x = 2" });
  await agent.edit(path, { op: "update", cellId: "c0", source: "x = '<i>3</i>'" });
  await page.getByText("y = 1").click();
  await page.keyboard.press("End");
  await page.keyboard.type("0");
  await history.getByRole("button", { name: /You edited.*#3 · Cell 2: source/ }).waitFor();

  await history.getByRole("button", { name: /<b>helper<\/b> edited.*#1/ }).click();
  await history.getByRole("button", { name: "Undo this change" }).click();
  await toast(page, "its cells have changed since").getByRole("button", { name: "Dismiss" }).click();
  await history.getByRole("button", { name: /#2/ }).click();
  await history.getByText("+x = '<i>3</i>'").waitFor();
  await becomes(() => history.locator(".removed").allTextContents(), ["-x = 2"]);
  await history.getByRole("button", { name: "Undo this change" }).click();
  await history.getByRole("button", { name: /You undid #2/ }).waitFor();
  await history.getByRole("button", { name: /#2 · undone/ }).waitFor();
  await becomes(() => box.sources(path), ["x = 2", "y = 10"]);
});

panelTest("history reaches entries older than the host lists", async ({ box, page, open }) => {
  box.write(path, notebook([]));
  const agent = await box.agent();
  for (let count = 0; count < 45; count++) await agent.edit(path, { op: "insert", source: `n = ${count}` });
  await open(path);
  await page.getByRole("button", { name: "History" }).click();
  const older = page.getByRole("button", { name: "Show older changes" });
  await older.click();
  await becomes(() => page.locator("nb-history li").count(), 45);
  await becomes(() => older.count(), 0);
});

panelTest("the kernel picker lists environments, refuses a bad path, and switches", async ({ box, page, open }) => {
  box.write(path, notebook([code("1")]));
  const venv = (name) => new Deno.Command(PYTHON, { args: ["-m", "venv", "--without-pip", name] });
  for (const name of [".venv", ".pixi/envs/default", "mamba/envs/lab", "poetry/app-py3"]) {
    assert.ok(venv(box.path(name)).outputSync().success);
  }
  // The new environment borrows IPython, so that nothing is installed.
  const purelib = (python) => {
    const args = ["-c", "import sysconfig; print(sysconfig.get_path('purelib'), end='')"];
    return new TextDecoder().decode(new Deno.Command(python, { args }).outputSync().stdout);
  };
  Deno.writeTextFileSync(`${purelib(box.path(".venv/bin/python"))}/borrowed.pth`, purelib(PYTHON));
  const agent = await box.agent();
  await open(path);
  const pick = async () => {
    await page.getByRole("button", { name: /^Kernel:/ }).click();
    await page.getByRole("menuitem", { name: "Change kernel…" }).click();
  };
  await pick();
  await page.getByRole("radio", { name: /\.pixi.*pixi$/ }).waitFor();
  await page.getByRole("radio", { name: /\(lab\).*conda$/ }).waitFor();
  await page.getByRole("radio", { name: /\(app-py3\).*Poetry$/ }).waitFor();
  await page.getByLabel("Another Python").fill("nowhere/python");
  await page.keyboard.press("Enter");
  await page.locator("nb-kernel-picker").getByRole("alert").getByText("nowhere/python").waitFor();
  await page.getByRole("radio", { name: /project venv/ }).check();
  await page.getByRole("button", { name: "Use this kernel" }).click();
  await page.locator("nb-kernel-picker").waitFor({ state: "detached" });
  const prefix = await agent.call("run_code", { path, code: "import sys; sys.prefix" });
  assert.ok(prefix.includes(box.path(".venv")), prefix);
  await pick();
  await page.getByRole("radio", { name: /in use project venv/, checked: true }).waitFor();
}, { env: (box) => ({ MAMBA_ROOT_PREFIX: box.path("mamba"), POETRY_VIRTUALENVS_PATH: box.path("poetry") }) });
