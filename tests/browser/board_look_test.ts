import assert from "node:assert/strict";
import { join } from "node:path";
import { summaryIn } from "../../ui/board/sheets/summaries.ts";
import { CORPUS, NO_CORPUS } from "../support/paths.ts";
import { canvasIn, MAIN, NOTES, openBoard, writeBoard } from "./board_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

const smallBox = (x, y) => ({ x, y, width: 200, height: 100 });

panelTest("axe finds nothing in the board and its sheets, light and wide or dark and narrow", async (panel) => {
  const { box, page } = panel;
  const source = { url: "https://example.com", label: "A page", text: "The passage" };
  writeBoard(box, [{ ...NOTES[0], source }, NOTES[1], NOTES[2], { id: "d", title: "Spare", tags: ["old"] }], {
    nodes: [{ id: "g", type: "group", label: "Group", ...smallBox(400, 300) }],
    edges: [{ id: "e", fromNode: "a", toNode: "b", label: "lifts" }],
  });
  const { board, stage, card, button, choose } = await openBoard(panel);
  const findings = [];
  const check = async (view, shown) => {
    await shown.waitFor();
    findings.push(...(await axeFindings(page)).map((finding) => `${view}: ${finding}`));
  };
  await card("Prices").dblclick();
  await button("Pink").click();
  await check("editor", board.getByText("Saved", { exact: true }));
  await button("Library").click();
  await check("library", button("Add to canvas: Spare"));

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 700 });
  await button("History").click();
  await board.locator(".entry").first().click();
  await check("history", board.locator(".diff").first());
  await choose("More for the board", "Settings");
  await check("settings", board.getByRole("switch").first());
  await button("Close").click();
  await button("money 2").click();
  await check("canvas", stage.getByRole("toolbar"));
  assert.deepEqual(findings, []);
}, { reducedMotion: "reduce" });

panelTest(
  "read-only, in Chinese: nothing edits, and what files say stays text and asks no other host",
  async (panel) => {
    const { box, page } = panel;
    const body = '![far](https://example.com/a.png) <img src=x onerror="alert(1)"> <script>alert(1)</script> end';
    writeBoard(box, [{ id: "a", title: "<i>Title</i>", body, source: { url: "javascript:alert(1)" }, at: [0, 0] }], {
      nodes: [
        { id: "l", type: "link", url: "javascript:alert(1)", ...smallBox(300, 0) },
        {
          id: "f",
          type: "file",
          file: "../outside.md",
          color: "red; background: url(//example.com)",
          ...smallBox(300, 120),
        },
      ],
    });
    box.write(".noteboard/canvases/Other.canvas", "{}");
    const before = box.text(MAIN);
    const { board, stage, card, button, drag, choose } = await openBoard(panel);
    await card("<i>Title</i>").locator(".prose", { hasText: "end" }).waitFor();
    await card("../outside.md").getByText("此文件夹中没有该文件").waitFor();
    assert.equal(await stage.locator("a[href^=javascript], script, [onerror], i").count(), 0);

    await drag([100, 20], [100, 200]);
    await card("<i>Title</i>").click({ position: { x: 20, y: 20 } });
    for (const key of ["Delete", "n", "t", "Control+ArrowUp", "Enter"]) await page.keyboard.press(key);
    await board.getByRole("group", { name: "预览" }).waitFor();
    const editing = board.locator("textarea, input:not([type=search]), .swatch, [data-resize], [data-port], .tools");
    assert.equal(await editing.or(button("从画布移除")).count(), 0);
    await choose("画布：Main", "Other");
    await button("画布：Other").waitFor();
    assert.equal(box.text(MAIN), before);
  },
  { args: ["--read-only"], locale: "zh-CN" },
);

Deno.test("summaryIn words history in Chinese, around titles and names of any form", () => {
  const summaries = [
    { verb: "put", object: { title: "a on b" }, canvas: "Main" },
    { verb: "moved", object: { count: 2, unit: "object" }, canvas: "Main" },
    { verb: "saved", object: { canvas: "Now on" }, canvas: "Two" },
    { verb: "created", object: { canvas: "2 notes" } },
  ];
  assert.deepEqual(summaries.map((deed) => summaryIn("zh", { what: "", deed })), [
    "在“Main”上放入了“a on b”",
    "在“Main”上移动了 2 个对象",
    "将画布“Now on”另存为“Two”",
    "新建了画布“2 notes”",
  ]);
});

panelTest("JSON Canvas's own sample shows its group, files and edge, and survives a move", async (panel) => {
  const { box, page } = panel;
  box.write(MAIN, Deno.readFileSync(join(CORPUS, "jsoncanvas", "sample.canvas")));
  box.write("readme.md", "# An open format");
  box.write("_site/logo.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="217" height="80"></svg>');
  const expected = canvasIn(box);
  const { stage, card } = await openBoard(panel);
  await card("JSON Canvas").waitFor();
  await card("readme.md").getByRole("heading", { name: "An open format" }).waitFor();
  await card("_site/logo.svg").getByRole("img").waitFor();
  await card("Learn more:").getByRole("link", { name: "Github" }).waitFor();
  assert.equal(await stage.locator(".edge").count(), 1);
  await card("spec/1.0.md").getByText("Not found in this folder").click();
  await page.keyboard.press("Control+ArrowRight");
  expected.nodes.at(-1).x += 24;
  await becomes(() => canvasIn(box), expected);
}, { ignore: NO_CORPUS });
