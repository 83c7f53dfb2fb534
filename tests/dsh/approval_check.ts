/** What the person is shown before and after they allow, refuse or stop a run. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { button } from "../browser/notebook_page.ts";
import { becomes } from "../browser/waiting.ts";
import { code, gate, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { call } from "./rig.ts";
import { card, chat, pageTest, photograph, say } from "./rig_page.ts";

const path = "n.ipynb";
const touch = (name: string): string => `open('${name}', 'w').close()`;
const insert = (source: string, type = "code") => ({ op: "insert", source, type });

pageTest("the card shows what would run, and what did", async (dsh, page, test) => {
  const { box } = dsh;
  await dsh.addWorkspace();
  box.write(path, notebook([code("print('one')"), code("print('two')")]));
  const other = await box.agent();
  await page.goto(dsh.url);
  const codeOn = (title: string) => card(page, title).locator("pre.code").allTextContents();
  const marksOn = (title: string) => card(page, title).locator(".mark").allTextContents();
  const rewrite = (oldText: string, newText: string) =>
    other.edit(path, { op: "replace", cellId: "c1", oldText, newText });
  const allow = () => button(page, "Allow once").click();
  const askedAgain = page.getByText("The notebook changed after you allowed this.");

  async function asks(title: string, line: string, shown: string[]): Promise<void> {
    await say(page, line);
    await button(page, "Allow once").waitFor();
    await becomes(() => codeOn(title), shown);
  }

  await test.step("a raw cell that is made code and run is shown, and stays on the card of a refusal", async () => {
    await chat(dsh, page, call("edit_notebook", { path, operations: [insert(touch("raw"), "raw")] }));
    const operations = [{ op: "set_type", cellId: box.cells(path)[2].id, type: "code" }];
    await asks("Edit notebook", call("edit_notebook", { path, operations, run: true }), [touch("raw")]);
    await photograph(page, "approval-raw");
    await dsh.turnOf(() => button(page, "Reject").click());
    await page.reload();
    await becomes(() => marksOn("Edit notebook"), ["Not allowed", "Not run"]);
    assert.deepEqual(await codeOn("Edit notebook"), [touch("raw")]);
    await photograph(page, "approval-refused");
    assert.deepEqual([box.cells(path)[2].cell_type, existsSync(box.path("raw"))], ["raw", false]);
  });

  await test.step("a cell that is edited while the question stands is asked about again", async () => {
    await asks("Run cells", call("execute_cells", { path, all: true }), ["print('one')", "print('two')"]);
    await rewrite("two", "three");
    await allow();
    await askedAgain.waitFor();
    await becomes(() => codeOn("Run cells"), ["print('one')", "print('three')"]);
    assert.deepEqual([box.shown(path, 0), box.shown(path, 1)], ["", ""]);
    assert.match((await dsh.turnOf(allow))[0], /^Ran 2 cells/);
    assert.equal(box.shown(path, 1), "three\n");
  });

  await test.step("so is one that is edited while it waits in the queue, and what ran does not run twice", async () => {
    await other.call("run_code", { path, code: gate(), timeoutSeconds: 0 });
    await asks("Run cells", call("execute_cells", { path, all: true }), ["print('one')", "print('three')"]);
    await allow();
    await until(async () => /\(queued\)/.test(await other.call("read_notebook", { path })));
    await rewrite("three", "four");
    box.write("go", "");
    await askedAgain.waitFor();
    await becomes(() => codeOn("Run cells"), ["print('four')"]);
    await photograph(page, "approval-again");
    assert.equal(box.shown(path, 1), "three\n");
    assert.match((await dsh.turnOf(allow))[0], /^one$[^]*^four$/m);
    await becomes(() => marksOn("Run cells"), ["Ran", "Ran"]);
    await card(page, "Run cells").locator("nb-output-area").getByText("four").waitFor();
    assert.deepEqual(box.cells(path).slice(0, 2).map((cell) => cell.execution_count), [3, 4]);
    assert.equal(box.shown(path, 1), "four\n");
  });

  await test.step("no character hides a part of the code, or turns it round", async () => {
    const line = call("run_notebook_code", { path, code: "# note\rprint(1)\r\nx = '\u202e'\t# 汉\f😀" });
    await asks("Run code", line, ["# note\nprint(1)\nx = '\\u202e'\t# 汉\\x0c😀"]);
    assert.match((await dsh.turnOf(allow))[0], /^1$/m);
  });

  await test.step("an answer to input() is shown with its prompt", async () => {
    await say(page, call("run_notebook_code", { path, code: "print(input('Sure? ').upper())" }));
    await dsh.turnOf(allow);
    await asks("Wait for run", call("wait_for_run", { path, input: "yes" }), ["yes"]);
    await card(page, "Wait for run").getByText("Sure?").waitFor();
    assert.match((await dsh.turnOf(allow))[0], /^YES$/m);
  });

  await test.step("a card that cannot get its plan says so", async () => {
    await page.route("**/notebench/call?*", (route) => route.abort());
    await say(page, call("execute_cells", { path, all: true }));
    await card(page, "Run cells").getByRole("alert").getByText("may not show all that would run").waitFor();
    await dsh.turnOf(() => button(page, "Reject").click());
    await page.unrouteAll();
  });

  await test.step("after Stop, the card and the model have what was saved and what ran", async () => {
    const sources = [
      "print('whole')",
      `print('part', flush=True)\n${touch("begun")}\ntime.sleep(600)`,
      "print('never')",
    ];
    await asks(
      "Edit notebook",
      call("edit_notebook", { path, operations: sources.map((one) => insert(one)), run: true }),
      sources,
    );
    await allow();
    await until(() => existsSync(box.path("begun")));
    await page.getByRole("button", { name: /^Stop/ }).click();
    await becomes(() => marksOn("Edit notebook"), [
      "Stopped",
      "Added",
      "Ran",
      "Added",
      "Interrupted",
      "Added",
      "Not run",
    ]);
    await card(page, "Edit notebook").locator("nb-output-area").getByText("part", { exact: true }).first().waitFor();
    await photograph(page, "stopped");
    assert.deepEqual([3, 4, 5].map((index) => box.shown(path, index)), ["whole\n", "part\n", ""]);
    await chat(dsh, page, call("kernel_status", { path }));
    const told = dsh.model.requests.at(-1)!.messages.filter(({ role }) => role === "tool").at(-2)!.content;
    assert.match(String(told), /^Error: stopped: .*\nSaved\b.*entry=[^]* inserted[^]*^part$[^]*^Not run: /m);
  });

  await test.step("Stop does not wait for code that goes on, and interrupts it only once", async () => {
    const sources = [
      `try:\n  ${touch("deaf")}; time.sleep(600)\nexcept KeyboardInterrupt:\n` +
      "  while not os.path.exists('tidied'): time.sleep(0.01)\n  print('tidy')",
      "print('dropped')",
    ];
    const operations = sources.map((one) => insert(one));
    await asks("Edit notebook", call("edit_notebook", { path, operations, run: true }), sources);
    await allow();
    await until(() => existsSync(box.path("deaf")));
    await page.getByRole("button", { name: /^Stop/ }).click();
    await becomes(() => marksOn("Edit notebook"), ["Stopped", "Added", "Left running", "Added", "Not run"]);
    box.write("tidied", "");
    await chat(dsh, page, call("wait_for_run", { path }));
    const told = dsh.model.requests.at(-1)!.messages.filter(({ role }) => role === "tool").at(-2)!.content;
    assert.match(String(told), /has ignored the interrupt[^]*^Not run: /m);
    assert.deepEqual([box.shown(path, -2), box.shown(path, -1)], ["tidy\n", ""]);
  });
}, { mode: "workspace-write" });

pageTest("the question is in the language of the page", async (dsh, page) => {
  await dsh.addWorkspace();
  dsh.box.write(path, notebook([code("6 * 7")]));
  await page.goto(dsh.url);
  await say(page, call("execute_cells", { path, all: true }));
  await page.getByText(`在沙箱之外运行 ${path} 中的代码。`).waitFor();
  await card(page, "运行单元格").getByText("6 * 7").waitFor();
  await photograph(page, "approval-zh");
  await dsh.turnOf(() => button(page, "允许一次").click());
  assert.equal(dsh.box.shown(path, 0), "42");
}, { mode: "workspace-write", browser: { locale: "zh-CN" } });
