import assert from "node:assert/strict";
import { assertValid, code, markdown, printed } from "../support/notebooks.ts";
import {
  button,
  cell,
  editor,
  openCells,
  PATH,
  press,
  pressTwice,
  saved,
  shownSources,
  typeAtEnd,
} from "./notebook_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes, eventually } from "./waiting.ts";

panelTest("command mode inserts, moves, cuts, pastes, deletes and undoes, ahead of a slow host", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, [code("one", { ...printed("1\n"), metadata: { tags: ["kept"] } }), "two"]);
  const { promise, resolve } = Promise.withResolvers<void>();
  await page.route("**/api/edit_cells", (route) => promise.then(() => route.continue()));
  await press(page, "b", "Enter", ..."dd", "Escape", "a", "m", "Enter", ..."xx", "Escape");
  resolve();
  await saved(panel, "one", "xx", "dd", "two");
  assert.equal(box.cells(PATH)[1].cell_type, "markdown");

  await press(page, "Control+Shift+ArrowDown", "Control+Shift+ArrowDown");
  await saved(panel, "one", "dd", "two", "xx");
  await press(page, "Home", "Shift+j", "x", "End", "v");
  await saved(panel, "two", "xx", "one", "dd");
  assert.deepEqual([box.shown(PATH, 2), box.cells(PATH)[2].metadata.tags], ["1\n", ["kept"]]);
  await pressTwice(page, "d");
  await saved(panel, "two", "xx");
  await press(page, "z");
  await saved(panel, "two", "xx", "one", "dd");
  await editor(page, 4).getByText("dd").waitFor();
  await press(page, "Shift+z");
  await saved(panel, "two", "xx");
  await becomes(() => page.locator("nb-cell").count(), 2);
  await press(page, "Home", "2");
  await cell(page, 1).getByRole("heading", { name: "two", level: 2 }).waitFor();
  await assertValid(box.path(PATH));
});

panelTest("cells split, merge with their images, drag, collapse and lose their outputs", async (panel) => {
  const { page, box } = panel;
  const image = (data: string) =>
    markdown("![](attachment:i.png)", { attachments: { "i.png": { "image/png": data } } });
  await openCells(panel, [
    "a\nb",
    code("c", printed("out c")),
    code("d", printed("out d")),
    image("AAAA"),
    image("BBBB"),
  ]);
  await typeAtEnd(page, 1, "2");
  await press(page, "Home", "Control+Shift+Minus", "x");
  await press(page, "Escape", "End", "k", "Shift+m");
  const merged = "![](attachment:i.png)\n\n![](attachment:2-i.png)";
  await saved(panel, "a", "xb2", "c", "d", merged);
  assert.deepEqual(Object.keys(box.cells(PATH)[4].attachments).sort(), ["2-i.png", "i.png"]);

  await page.getByText("out d").waitFor();
  // The mark adds a line, which must not come in the middle of the drag.
  await cell(page, 2).getByText("xb2 is not defined").waitFor();
  await editor(page, 1).click();
  await cell(page, 1).locator(".grip").hover();
  await page.mouse.down();
  const target = (await cell(page, 3).boundingBox())!;
  await page.mouse.move(target.x + 200, target.y + target.height - 5, { steps: 4 });
  await page.mouse.up();
  await saved(panel, "xb2", "c", "a", "d", merged);
  await button(page, "Move up").click();
  await saved(panel, "xb2", "a", "c", "d", merged);

  await editor(page, 3).click();
  await press(page, "Escape", "o");
  await page.reload();
  await button(page, "1 output hidden").click();
  await page.getByText("out c").waitFor();
  await button(page, "Cell actions").click();
  await page.getByRole("menuitem", { name: "Clear outputs" }).click();
  await becomes(() => [box.shown(PATH, 2), box.shown(PATH, 3)], ["", "out d"]);
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Clear all outputs" }).click();
  await page.getByText("out d").waitFor({ state: "detached" });
});

panelTest("odd line ends survive opening and typing, and an input method's keys are its own", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, ["a\r\nb\rc\nd", "e\r\nf\u2028", markdown("Hello")]);
  await editor(page, 2).click();
  await typeAtEnd(page, 1, "!\nz");
  await cell(page, 3).getByText("Hello").click();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
  await becomes(() => box.sources(PATH)[2], "Helloni");
  await devtools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Escape", windowsVirtualKeyCode: 229 });
  await devtools.send("Input.imeSetComposition", { text: "nihao", selectionStart: 5, selectionEnd: 5 });
  await devtools.send("Input.insertText", { text: "你好" });
  await press(page, "Control+Enter");
  await cell(page, 3).locator("nb-markdown").getByText("Hello你好").waitFor();
  await saved(panel, "a\r\nb\rc\nd!\r\nz", "e\r\nf\u2028", "Hello你好");
});

panelTest("2,000 cells are drawn near the viewport, and found, replaced and outlined everywhere", async (panel) => {
  const { page, box } = panel;
  const cells = Array.from({ length: 2000 }, (_, n) => n % 100 === 0 ? markdown(`# Part ${n}`) : `value = ${n}`);
  await openCells(panel, cells.with(1500, "needle = 1").with(1990, "needles + Needle"));
  await typeAtEnd(page, 2, "1");
  await page.locator("nb-cell-list").evaluate((list) => list.scrollTop = 50_000);
  await cell(page, 3).waitFor({ state: "detached" });
  await page.keyboard.type("2");
  await becomes(() => box.sources(PATH)[1], "value = 112");

  await button(page, "Outline").click();
  await button(page, "Part 1200").click();
  const heading = page.getByRole("heading", { name: "Part 1200" });
  let y;
  await eventually(async () => {
    assert.equal(await page.locator(".stand-in").count(), 0);
    ({ y } = await heading.boundingBox());
    assert.ok(y > 0 && y < 200, `The heading is at ${y}`);
    assert.ok(await page.locator("nb-cell").count() < 60);
  });
  const agent = await box.agent();
  await agent.edit(PATH, { op: "insert", index: 3, source: "pushes\nthe\nrest\ndown" });
  await cell(page, 1202).getByRole("heading").waitFor();
  await becomes(async () => (await heading.boundingBox()).y, y);
  await page.locator("nb-cell-list").evaluate((list) => list.scrollTop += 15_000);
  await becomes(() => page.locator("nb-outline [aria-current=true]").innerText(), /^Part 1[3-9]00$/);
  await button(page, "test-agent worked on cell 4").click();
  await cell(page, 4).getByText("Edited by test-agent").waitFor();

  await press(page, "Control+f");
  await page.keyboard.type("needle");
  await page.getByText("1 / 3").waitFor();
  await press(page, "Enter");
  await cell(page, 1992).locator(".cm-found-current").waitFor();
  await button(page, "Whole words").click();
  await page.getByRole("textbox", { name: "Replace with" }).fill("$&pin");
  await button(page, "Replace all").click();
  const changed = () => [1501, 1991].map((index) => box.sources(PATH)[index]);
  await becomes(changed, ["$&pin = 1", "needles + $&pin"]);
  await button(page, "Undo").click();
  await becomes(changed, ["needle = 1", "needles + Needle"]);
});

panelTest("the editor, its find bar, outline and help have no serious axe findings", async (panel) => {
  const { page } = panel;
  await openCells(panel, [markdown("# Title"), code("import os  # note\nprint('a', 1)", printed("a 1"))]);
  await page.getByText("a 1").waitFor();
  await button(page, "Outline").click();
  await press(page, "j", "Control+f", "o", "s");
  await becomes(() => axeFindings(page), []);
  await press(page, "Escape", "Escape", "h");
  await page.getByText("Merge with below").waitFor();
  await becomes(() => axeFindings(page), []);
}, { colorScheme: "dark" });

panelTest("a read-only notebook can be read and searched, and sends no change", async (panel) => {
  const { page, box } = panel;
  const calls: string[] = [];
  page.on("request", (request) => calls.push(request.url()));
  await openCells(panel, ["first", "second"]);
  await typeAtEnd(page, 1, "typed");
  await press(page, "Shift+Enter", "Escape", "b", "d", "d", "m", "Control+f", ..."sec");
  await page.getByText("1 / 1").waitFor();
  await becomes(shownSources(page), ["first", "second"]);
  await becomes(() => button(page, "Replace all").or(button(page, "Delete cell")).count(), 0);
  assert.deepEqual(calls.filter((url) => /edit_|save_|execute_/.test(url)), []);
  assert.deepEqual(box.sources(PATH), ["first", "second"]);
}, { args: ["--read-only"] });
