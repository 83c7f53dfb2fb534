import assert from "node:assert/strict";
import { press } from "./notebook_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { chooseForFile, entry, openText, runFromPalette, shownText, tab, textEditor } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

const choose = (page, name) => page.getByRole("button", { name }).click();

panelTest(
  "a text file keeps its mark, line ends and mode, through typing and a rename",
  async ({ box, page, open }) => {
    box.write("helpers.py", "\ufeffa = 1\r\nb = 2\nc = 3\r\nd = 1\n");
    Deno.chmodSync(box.path("helpers.py"), 0o750);
    await open();
    await openText(page, "helpers.py");
    await textEditor(page).locator(".syntax-value").first().waitFor();
    await page.keyboard.type("# é\n");
    await press(page, "Control+f");
    await page.getByPlaceholder("Find").pressSequentially("1");
    await page.getByPlaceholder("Replace").pressSequentially("9");
    await choose(page, "replace all");
    await becomes(() => axeFindings(page), []);
    await chooseForFile(page, "helpers.py", "Rename…");
    await page.getByLabel("Name", { exact: true }).fill("tools.py");
    await press(page, "Enter");
    await tab(page, "tools.py").click();
    await textEditor(page).press("Control+End");
    await page.keyboard.type("e");
    await becomes(
      () => Deno.readFileSync(box.path("tools.py")),
      new TextEncoder().encode("\ufeff# é\r\na = 9\r\nb = 2\nc = 3\r\nd = 9\ne"),
    );
    assert.equal(Deno.statSync(box.path("tools.py")).mode & 0o777, 0o750);

    await runFromPalette(page, "new text");
    await page.getByLabel("Name", { exact: true }).fill(".env");
    await press(page, "Enter");
    await page.getByRole("textbox", { name: ".env" }).and(page.locator(":focus")).waitFor();
    await page.keyboard.type("A=1");
    await press(page, "Control+s");
    await becomes(() => box.text(".env"), "A=1");
  },
);

panelTest("outside changes merge round the caret, and an overlap or a deletion loses nothing", async (panel) => {
  const { box, page, open } = panel;
  box.write("q.sql", "select a\nfrom t\nwhere x\n");
  await open();
  await openText(page, "q.sql");
  await press(page, "End");
  await page.keyboard.type(", b");
  await becomes(() => box.text("q.sql"), "select a, b\nfrom t\nwhere x\n");
  box.write("q.sql", "-- top\nselect a, b\nfrom t\nwhere y\n");
  await becomes(() => shownText(page), /where y/);
  await page.keyboard.type(", c");
  await becomes(() => box.text("q.sql"), "-- top\nselect a, b, c\nfrom t\nwhere y\n");

  // An editor saves the copy that it read before the typing.
  box.write("q.sql", "-- top\nselect z\nfrom t\nwhere y\n");
  await tab(page, "q.sql").getByRole("img", { name: "Conflict to settle" }).waitFor();
  await page.keyboard.type(", d");
  await page.reload();
  await choose(page, "Keep both");
  await becomes(() => box.text("q.sql"), "-- top\nselect a, b, c, d\nselect z\nfrom t\nwhere y\n");
  await textEditor(page).and(page.locator(":focus")).waitFor();

  Deno.removeSync(box.path("q.sql"));
  await page.getByText("has been deleted or moved").waitFor();
  await textEditor(page).press("Control+End");
  await page.keyboard.type("limit 1");
  await choose(page, "Save it again");
  await becomes(() => box.text("q.sql"), /^-- top[^]*limit 1$/);
  await page.getByText("Saved", { exact: true }).waitFor();

  await panel.restart(async () => {
    await textEditor(page).press("Control+End");
    await page.keyboard.type("0");
    await page.getByText("Your typing is not saved yet.").waitFor();
    box.write("q.sql", box.text("q.sql").replace("top", "new"));
  });
  await becomes(() => box.text("q.sql"), /^-- new[^]*limit 10$/);
});

panelTest("what is not UTF-8, not text or too long is shown as far as it can be, and never written", async (panel) => {
  const { box, page, open } = panel;
  const latin = new Uint8Array([99, 97, 102, 0xe9]);
  box.write("latin.txt", latin);
  box.write("big.log", "line\n".repeat(500_000));
  box.write("model.pkl", new Uint8Array([128, 0, 1]));
  box.write("notes.md", "");
  await open();
  for (const [name, reason] of [["latin.txt", "is not UTF-8"], ["big.log", "Only its first 500"]]) {
    await openText(page, name);
    await page.getByText(reason).waitFor();
    await page.keyboard.type("x");
    await press(page, "Control+s");
    assert.doesNotMatch(await shownText(page), /x/);
  }
  await entry(page, "model.pkl").click();
  await page.getByText("it is binary").waitFor();

  await openText(page, "notes.md");
  await panel.restart(async () => {
    await page.keyboard.type("mine");
    box.write("notes.md", latin);
  });
  await choose(page, "Save as a new file");
  await tab(page, "notes 2.md").waitFor();
  assert.equal(box.text("notes 2.md"), "mine");
  for (const name of ["latin.txt", "notes.md"]) assert.deepEqual(Deno.readFileSync(box.path(name)), latin);
});

panelTest("a read-only page shows shared files, and offers no change", async ({ box, page, open }) => {
  box.write("a.yaml", "a: 1");
  await open();
  await openText(page, "a.yaml");
  await page.keyboard.type("x");
  assert.equal(await shownText(page), "a: 1");
  await press(page, "Control+k");
  const options = page.locator("nb-palette .label");
  await options.getByText("Download").waitFor();
  assert.doesNotMatch((await options.allTextContents()).join(), /New|Delete|Rename|Move|Upload/);
  assert.equal(await page.getByRole("button", { name: "Deleted files" }).count(), 0);
}, { args: ["--read-only", "--share-files"] });
