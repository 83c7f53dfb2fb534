import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { assertValid, code, markdown, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { panelTest } from "./panel.ts";
import { chooseForFile, dropFile, entry, entryNames, tab, tabNames, toast } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

const sample = (source = "x = 1") => notebook([code(source)]);

panelTest("an empty root offers a first notebook, and a second gets a free name", async ({ box, page, open }) => {
  await open();
  await page.getByRole("heading", { name: "No notebooks here yet" }).waitFor();
  await page.locator("nb-welcome").getByRole("button", { name: "New notebook" }).click();
  await page.locator(".cm-content:focus").waitFor();
  await page.keyboard.type("first = 1");
  await page.getByRole("button", { name: "New notebook" }).dblclick();
  await tab(page, "Untitled 2").waitFor();
  await becomes(() => box.sources("Untitled.ipynb"), ["first = 1"]);
  assert.deepEqual(box.sources("Untitled 2.ipynb"), [""]);
  await assertValid(box.path("Untitled.ipynb"), box.path("Untitled 2.ipynb"));
  assert.deepEqual(await entryNames(page), ["Untitled.ipynb", "Untitled 2.ipynb"]);
});

panelTest("folders are browsed, made and filtered, and follow the disk", async ({ box, page, open }) => {
  for (let number = 1; number <= 12; number++) box.write(`runs/run ${number}.ipynb`, sample());
  for (let number = 1; number <= 400; number++) box.write(`runs/data ${number}.csv`, "");
  await open();
  await entry(page, "runs").click();
  await entry(page, "run 12.ipynb").waitFor();
  await becomes(async () => (await entryNames(page)).slice(0, 3), ["run 1.ipynb", "run 2.ipynb", "run 3.ipynb"]);
  assert.equal((await entryNames(page)).length, 150, "Only the rows near the view are drawn");
  await entry(page, "run 1.ipynb").press("End");
  await entry(page, "data 400.csv").and(page.locator(":focus")).waitFor();
  await entry(page, "data 390.csv").waitFor();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await tab(page, "data 399.csv").waitFor();
  await chooseForFile(page, "data 399.csv", "Copy name");
  await becomes(() => page.evaluate("navigator.clipboard.readText()"), "data 399.csv");
  await page.getByRole("searchbox", { name: "Filter by name" }).fill("N 12");
  await becomes(() => entryNames(page), ["run 12.ipynb"]);
  await page.getByRole("searchbox").fill("");

  await page.getByRole("button", { name: "New folder" }).click();
  await page.getByLabel("Name", { exact: true }).fill("../up");
  await page.keyboard.press("Enter");
  await page.getByText("A name cannot hold a slash").waitFor();
  await page.getByLabel("Name", { exact: true }).fill("old");
  await page.keyboard.press("Enter");
  await entry(page, "old").click();
  await page.getByText("No notebooks or folders here.").waitFor();
  box.write("runs/old/outside.ipynb", sample());
  await entry(page, "outside.ipynb").waitFor();

  Deno.removeSync(box.path("runs"), { recursive: true });
  box.write("top.ipynb", sample());
  await entry(page, "top.ipynb").waitFor();
});

panelTest("a rename keeps the kernel and typing; a move stops the kernel, and says so", async ({ box, page, open }) => {
  box.write("a.ipynb", sample());
  box.write("taken.ipynb", sample());
  Deno.mkdirSync(box.path("done"));
  const agent = await box.agent();
  await agent.call("run_code", { path: "a.ipynb", code: "kept = 42" });
  await open("a.ipynb");
  await tab(page, "a").getByRole("img", { name: "Kernel idle" }).waitFor();
  await page.locator(".cm-content").click();
  await page.keyboard.press("End");
  await page.keyboard.type("0");

  await chooseForFile(page, "a.ipynb", "Rename…");
  await page.getByLabel("Name", { exact: true }).fill("taken");
  await page.keyboard.press("Enter");
  await page.getByText("Something with that name already exists.").waitFor();
  await page.getByLabel("Name", { exact: true }).fill("b");
  await page.keyboard.press("Enter");
  await page.waitForURL(/\?path=b\.ipynb$/);
  await becomes(() => box.sources("b.ipynb"), ["x = 10"]);
  assert.match(await agent.call("run_code", { path: "b.ipynb", code: "kept" }), /42/);

  await chooseForFile(page, "b.ipynb", "Move to…");
  await page.locator("nb-folder-picker").getByRole("button", { name: "done" }).click();
  await page.getByRole("button", { name: "Move here" }).click();
  // The page can hear of a further rename only once it watches the new path.
  await Promise.all([
    page.waitForResponse((one) => one.url().endsWith("/watch") && one.request().postData().includes("done/b.ipynb")),
    page.getByRole("button", { name: "Move and stop kernel" }).click(),
  ]);
  await toast(page, "Moved b.ipynb to done. Its kernel was shut down").waitFor();
  await page.waitForURL(/\?path=done\/b\.ipynb$/);
  assert.match(await agent.call("run_code", { path: "done/b.ipynb", code: "kept" }), /NameError/);

  await agent.call("manage_notebook", { path: "done/b.ipynb", action: "rename", to: "done/c.ipynb" });
  await page.waitForURL(/\?path=done\/c\.ipynb$/);
  await becomes(() => tabNames(page), ["c"]);
  await page.locator(".cm-content").click();
  await page.keyboard.press("End");
  await page.keyboard.type("0");
  await becomes(() => box.sources("done/c.ipynb"), ["x = 100"]);
});

panelTest("a renamed folder takes its tabs along, and only an empty one is deleted", async ({ box, page, open }) => {
  box.write("old/deep/a.ipynb", sample());
  Deno.mkdirSync(box.path("empty"));
  await (await box.agent()).call("run_code", { path: "old/deep/a.ipynb", code: "1" });
  await open("old/deep/a.ipynb");
  await page.locator("nb-files nav").getByRole("button", { name: "root" }).click();
  await chooseForFile(page, "old", "Rename…");
  await page.getByRole("button", { name: "Rename and stop kernels" }).click();
  await page.getByLabel("Name", { exact: true }).fill("new");
  await page.keyboard.press("Enter");
  await page.waitForURL(/\?path=new\/deep\/a\.ipynb$/);
  await page.locator(".cm-content").click();
  await page.keyboard.press("End");
  await page.keyboard.type("0");
  await becomes(() => box.sources("new/deep/a.ipynb"), ["x = 10"]);
  await chooseForFile(page, "new", "Delete");
  await toast(page, "new is not empty").waitFor();
  await chooseForFile(page, "empty", "Delete");
  await entry(page, "empty").waitFor({ state: "detached" });
  await becomes(() => entryNames(page), ["new"]);
});

panelTest("a notebook is dragged into a folder, and out by the trail", async ({ box, page, open }) => {
  box.write("a.ipynb", sample());
  Deno.mkdirSync(box.path("done"));
  await open();
  await entry(page, "a.ipynb").dragTo(entry(page, "done"));
  await toast(page, "Moved a.ipynb to done.").waitFor();
  assert.ok(existsSync(box.path("done/a.ipynb")));
  await entry(page, "done").click();
  await page.locator("nb-files nav").getByRole("button", { name: "done" }).waitFor();
  await entry(page, "a.ipynb").dragTo(page.locator("nb-files nav").getByRole("button", { name: "root" }));
  await toast(page, "Moved a.ipynb to root.").getByRole("button", { name: "Undo" }).click();
  await entry(page, "a.ipynb").waitFor();
  await until(() => existsSync(box.path("done/a.ipynb")) && !existsSync(box.path("a.ipynb")));
});

panelTest("a delete closes the tab, and Undo brings back the same bytes", async ({ box, page, open }) => {
  box.write("a.ipynb", sample());
  const before = box.text("a.ipynb");
  await open("a.ipynb");
  await chooseForFile(page, "a.ipynb", "Duplicate");
  await entry(page, "a copy.ipynb").waitFor();
  await chooseForFile(page, "a.ipynb", "Delete");
  await toast(page, "Deleted a.ipynb.").waitFor();
  await becomes(async () => [existsSync(box.path("a.ipynb")), await tabNames(page)], [false, []]);
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await page.locator("nb-notebook").getByText("x = 1").waitFor();
  assert.deepEqual([box.text("a.ipynb"), box.text("a copy.ipynb")], [before, before]);

  await entry(page, "a copy.ipynb").press("Delete");
  await toast(page, "Deleted a copy.ipynb.").waitFor();
  await entry(page, "a copy.ipynb").waitFor({ state: "detached" });
  await page.keyboard.press("Control+z");
  await entry(page, "a copy.ipynb").waitFor();
});

panelTest("uploads never overwrite, downloads match, and a data file is deleted", async ({ box, page, open }) => {
  box.write("data.bin", "mine");
  Deno.mkdirSync(box.path("in"));
  await open();
  const bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
  Deno.writeFileSync(`${box.folder}/data.bin`, bytes);
  Deno.writeTextFileSync(`${box.folder}/empty`, "");
  const chooser = page.waitForEvent("filechooser");
  await page.locator("nb-files").getByRole("button", { name: "Upload files" }).click();
  await (await chooser).setFiles([`${box.folder}/data.bin`, `${box.folder}/empty`]);
  await toast(page, "data.bin already exists, so the upload is data 2.bin.").waitFor();
  await toast(page, "Uploaded 2 files.").waitFor();
  assert.deepEqual([box.text("data.bin"), box.text("empty")], ["mine", ""]);
  assert.deepEqual(Deno.readFileSync(box.path("data 2.bin")), bytes);
  const downloaded = async (name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), chooseForFile(page, name, "Download")]);
    return [download.suggestedFilename(), Deno.readFileSync(await download.path())];
  };
  assert.deepEqual(await downloaded("data 2.bin"), ["data 2.bin", bytes]);
  await chooseForFile(page, "data.bin", "Delete");
  await toast(page, "Deleted data.bin.").getByRole("button", { name: "Undo" }).click();
  await becomes(() => box.text("data.bin"), "mine");
  const error = { code: "too_large", message: "Too large to keep." };
  await page.route("**/api/delete_file", (route) => route.fulfill({ status: 413, json: { error } }), { times: 1 });
  await entry(page, "data 2.bin").press("Delete");
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await becomes(() => entryNames(page), ["in", "data.bin", "empty"]);

  await dropFile(entry(page, "in"), "rows.csv", "a,b");
  await toast(page, "Uploaded rows.csv.").waitFor();
  assert.equal(box.text("in/rows.csv"), "a,b");
  await dropFile(page.locator("nb-welcome"), "huge.csv", "x", 46e6);
  await toast(page, "huge.csv is over 45 MB.").getByRole("button", { name: "Dismiss" }).click();
  await toast(page, "huge.csv").waitFor({ state: "detached" });

  const text = JSON.stringify(notebook([markdown("# 数据")]));
  await dropFile(page.locator("nb-welcome"), "报告.ipynb", text);
  await page.getByRole("heading", { name: "数据" }).waitFor();
  await page.getByRole("heading", { name: "数据" }).click();
  await dropFile(page.locator(".cm-content"), "notes.txt", "not for the cell");
  await toast(page, "Uploaded notes.txt.").waitFor();
  assert.deepEqual(await downloaded("报告.ipynb"), ["报告.ipynb", new TextEncoder().encode(text)]);
});

panelTest("names that try to be HTML stay text", async ({ box, page, open }) => {
  const folder = `"><svg onload=alert(1)>`;
  const title = `<img src=x onerror=alert(2)> #?&%20$& '`;
  const name = `${title}.ipynb`;
  box.write(`${folder}/${name}`, sample());
  page.on("dialog", (dialog) => assert.fail(`A name ran as script: ${dialog.message()}`));
  const assertNoMarkup = async () => assert.equal(await page.locator("[onerror], [onload]").count(), 0);
  await open();
  await page.locator("nb-welcome").getByText(title).waitFor();
  await assertNoMarkup();
  await entry(page, folder).click();
  await entry(page, name).click();
  await page.getByText("x = 1").waitFor();
  await page.reload();
  await page.getByText("x = 1").waitFor();
  await becomes(async () => [await tabNames(page), await page.title()], [[title], `${title} · notebench`]);
  await chooseForFile(page, name, "Move to…");
  await page.getByRole("heading", { name: `Move ${name}` }).waitFor();
  await assertNoMarkup();
  await page.keyboard.press("Escape");
  await chooseForFile(page, name, "Delete");
  await toast(page, `Deleted ${name}.`).waitFor();
  await assertNoMarkup();
});

panelTest("read-only offers no change, and a drop writes nothing", async ({ box, page, open }) => {
  box.write("a.ipynb", sample());
  await open("a.ipynb");
  await page.getByTitle("notebench was started with --read-only.").waitFor();
  await becomes(() => page.getByRole("button", { name: /New notebook|New folder|Upload/ }).count(), 0);
  await dropFile(tab(page, "a"), "rows.csv", "a,b");
  await entry(page, "a.ipynb").press("Delete");
  await entry(page, "a.ipynb").click({ button: "right" });
  await page.getByRole("menu").waitFor();
  await becomes(() => page.getByRole("menuitem").allInnerTexts(), ["Download"]);
  await becomes(() => page.getByRole("alert").count(), 0);
  assert.deepEqual([...Deno.readDirSync(box.root)].map(({ name }) => name), ["a.ipynb"]);
}, { args: ["--read-only"] });
