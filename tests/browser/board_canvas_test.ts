import assert from "node:assert/strict";
import { canvasIn, MAIN, nodeIn, notePath, NOTES, openBoard, writeBoard } from "./board_page.ts";
import { panelTest } from "./panel.ts";
import { becomes, eventually } from "./waiting.ts";

const SECOND = ".noteboard/canvases/Second.canvas";
const boxIn = (box, id) => ["x", "y", "width", "height"].map((key) => nodeIn(box, id)?.[key]);
const edgesIn = (box) =>
  canvasIn(box).edges.map(({ fromNode, toNode, label = "" }) => `${fromNode}>${toNode} ${label}`.trim());

panelTest("the mouse selects, moves, resizes, connects and groups, and each step can be undone", async (panel) => {
  const { box, page } = panel;
  writeBoard(box, NOTES);
  const { stage, card, button, drag, onPage, selected, view, field, choose, saved } = await openBoard(panel);
  await card("Prices").locator("strong").waitFor();

  await drag([-30, -30], [400, 60]);
  await becomes(selected, ["Prices", "Wages"]);
  await drag([100, 100], [130, 50]);
  await saved(box, () => [boxIn(box, "a"), boxIn(box, "b")], [[24, -48, 260, 180], [384, -48, 260, 180]]);
  await drag(stage.locator("[data-resize=se]"), [644, 190]);
  await saved(box, () => [boxIn(box, "a")[3], boxIn(box, "b")[3]], [240, 240]);
  await button("Undo").click();
  await page.keyboard.press("Control+z");
  await saved(box, () => boxIn(box, "b"), [360, 0, 260, 180]);
  await page.keyboard.press("Control+Shift+z");
  const wagesComeBack = async () => {
    await saved(box, () => boxIn(box, "b"), [384, -48, 260, 180]);
    await becomes(() => card("Wages").evaluate(({ style }) => style.left), "384px");
  };
  await wagesComeBack();

  await button("Colour").click();
  await button("Purple").click();
  await eventually(() => ["a", "b"].forEach((id) => assert.match(box.text(notePath(id)), /color: "?purple/)));
  await button("Group these").click();
  await field("Label").fill("Money");
  await page.keyboard.press("Enter");
  await drag(stage.locator(".group-label"), [400, -100]);
  await eventually(() => {
    const group = canvasIn(box).nodes.find(({ label }) => label === "Money");
    assert.ok(group.x > 100);
    assert.equal(nodeIn(box, "a").x, group.x + 24);
  });
  await page.keyboard.press("Control+z");
  await wagesComeBack();

  await card("天气").click();
  await drag(stage.locator("[data-port=right]"), [500, 100]);
  await saved(box, () => edgesIn(box), ["c>b"]);
  await page.keyboard.press("Enter");
  await field("Label").fill("dampens");
  await page.keyboard.press("Enter");
  await drag(stage.locator("[data-end=to]"), [150, 100]);
  await choose("More for the selection", "Reverse direction");
  await saved(box, () => edgesIn(box), ["a>c dampens"]);
  for (const [style, ends] of [["Arrows at both ends", "arrow arrow"], ["No arrow", "none none"]]) {
    await choose("More for the selection", style);
    await saved(box, () => canvasIn(box).edges.map(({ fromEnd = "none", toEnd = "arrow" }) => `${fromEnd} ${toEnd}`), [
      ends,
    ]);
  }
  await page.keyboard.press("Escape");
  await stage.getByText("dampens").click();
  await page.keyboard.press("Delete");
  await saved(box, () => edgesIn(box), []);

  // Both pan over a card, and leave it where it is.
  for (
    const [begin, end] of [
      [() => page.keyboard.down("Space"), () => page.keyboard.up("Space")],
      [() => button("Pan by dragging").click(), () => button("Pan by dragging").click()],
    ]
  ) {
    const { x } = await view();
    await begin();
    await drag([100, 350], [80, 350]);
    await end();
    await becomes(async () => Math.round((await view()).x - x), 20);
  }
  assert.deepEqual(boxIn(box, "c"), [0, 264, 260, 180]);

  const [before, anchor] = [await view(), await onPage([500, 400])];
  await page.mouse.move(...anchor);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 100);
  await page.keyboard.up("Control");
  await eventually(async () => assert.ok((await view()).zoom < before.zoom));
  assert.ok(Math.abs((await onPage([500, 400]))[0] - anchor[0]) < 1, "what is under the pointer stays there");
  await page.mouse.wheel(0, 80);
  await eventually(async () => assert.ok(Math.abs((await onPage([500, 400]))[1] - (anchor[1] - 80)) < 1));
  const left = await view();
  await page.reload();
  await becomes(view, left);
});

panelTest("the keyboard alone writes, selects, moves, connects, finds and rearranges", async (panel) => {
  const { box, page } = panel;
  writeBoard(box, NOTES);
  const { board, stage, card, button, field, selected, choose, caughtUp, saved } = await openBoard(panel);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await stage.press("Control+f");
  await board.locator(".search input:focus").fill("ｆｏｕｒ MONEY");
  await button("1 match").waitFor();
  await press("Enter", "Escape");
  await becomes(selected, ["Prices"]);
  await press("Control+ArrowUp", "Control+Shift+ArrowRight");
  await saved(box, () => boxIn(box, "a"), [0, -24, 284, 180]);
  await press("c", "ArrowDown", "Enter");
  await saved(box, () => edgesIn(box), ["a>c"]);
  await press("ArrowRight", "Shift+ArrowDown");
  await becomes(selected, ["Wages", "天气"]);

  await press("t");
  await field("Text").fill("Some <b>free</b> text");
  await press("Escape");
  await eventually(() => assert.ok(canvasIn(box).nodes.some(({ text }) => text === "Some <b>free</b> text")));
  await caughtUp(box);
  await press("n");
  await board.locator("input.title:focus").fill('A "quoted": title');
  await press("Enter");
  await page.keyboard.type("Its *body*");
  await board.getByRole("group", { name: "Preview" }).locator("em").waitFor();
  await press("Tab");
  await page.keyboard.type("people,");
  await press("Escape");
  await card('A "quoted": title').getByText("people").waitFor();
  assert.ok(
    canvasIn(box).nodes.some(({ text }) => /quoted.*title/i.test(text)),
    "the file is named after the whole title",
  );

  await button("people 2").click();
  await becomes(() => stage.locator(".note[inert] .title").allTextContents(), ["Prices", "天气"]);
  await button("Clear the search and tags").click();
  await choose("More for the board", "Rearrange by tag");
  await card("weather").click();
  await press("Control+ArrowLeft");
  await saved(box, () => nodeIn(box, "tag:weather")?.noteboard.kind, "text");
  await choose("New tag heading", "weather");
  await saved(box, () => canvasIn(box).nodes.filter(({ noteboard }) => noteboard.kind === "heading").length, 3);
  await press("Control+a");
  await choose("More for the selection", "Align notes left");
  await saved(box, () => new Set(["a", "b", "c"].map((id) => nodeIn(box, id).x)).size, 1);
  await choose("More for the selection", "Space notes evenly");
  await eventually(() => {
    const cards = canvasIn(box).nodes.filter(({ noteboard }) => noteboard.kind === "note").sort((a, b) => a.y - b.y);
    const gaps = cards.slice(1).map(({ y }, at) => y - cards[at].y - cards[at].height);
    assert.ok(gaps.length === 3 && Math.max(...gaps) - Math.min(...gaps) <= 1, String(gaps));
  });
});

panelTest(
  "canvases share notes, the library holds the rest, and history shows and restores others' edits",
  async (panel) => {
    const { box, page } = panel;
    writeBoard(box, NOTES);
    const { board, stage, card, button, choose, caughtUp } = await openBoard(panel);
    await choose("Canvas: Main", "Save as…");
    await page.locator("nb-dialog").getByLabel("Name").fill("Second");
    await page.keyboard.press("Enter");
    await button("Canvas: Second").waitFor();
    await card("Wages").click();
    await button("Remove from canvas").click();
    await becomes(() => canvasIn(box, SECOND).nodes.length, 2);
    assert.equal(canvasIn(box).nodes.length, 3);

    await choose("Canvas: Second", "Main");
    await choose("Canvas: Main", "Delete this canvas…");
    await page.locator("nb-dialog").getByRole("button", { name: "Delete" }).click();
    await button("Canvas: Second").waitFor();
    await button("Library").click();
    await button(/^Wages/).dragTo(stage);
    await card("Wages").click({ button: "right" });
    await page.getByRole("menuitem", { name: "Remove from canvas" }).click();
    await button("Add to canvas: Wages").click();
    await card("Wages").click({ button: "right" });
    await page.getByRole("menuitem", { name: "Delete from the board…" }).click();
    await page.locator("nb-dialog").getByRole("button", { name: "Delete" }).click();
    await eventually(() => assert.throws(() => box.text(notePath("b"))));
    assert.throws(() => box.text(MAIN));

    await (await box.agent()).call("canvas_add_note", { title: "From the agent", body: "A finding." });
    await button("History").click();
    await board.getByRole("button", { name: /test-agent/ }).click();
    await board.locator(".diff .added", { hasText: "A finding." }).waitFor();
    await caughtUp(box, SECOND);
    await button("Fit all").click();
    await card("From the agent").waitFor();
    await button("Undo this change").click();
    await card("From the agent").waitFor({ state: "detached" });

    box.write(notePath("a"), box.text(notePath("a")).replace("four", "five"));
    box.write(notePath("c"), "---\ntitle: [unclosed\n---\n");
    await card("Prices").getByText("five").waitFor();
    await board.getByText("One file cannot be read").waitFor();
    await stage.getByText("missing or broken").waitFor();
  },
);

panelTest("a crowded canvas is one picture that still selects and moves, and fingers pan and pinch", async (panel) => {
  const { box, page } = panel;
  const at = (n) => [n % 20 * 288, Math.floor(n / 20) * 216];
  writeBoard(box, Array.from({ length: 300 }, (_, n) => ({ id: `n${n}`, title: `Note ${n}`, at: at(n) })));
  const { board, stage, card, drag, view, onPage } = await openBoard(panel);
  await stage.locator("canvas").waitFor();
  assert.equal(await stage.locator("[data-node]").count(), 0);
  await drag([130, 90], [130, -150]);
  await becomes(() => boxIn(box, "n0"), [0, -240, 260, 180]);

  const session = await page.context().newCDPSession(page);
  async function touch(...steps) {
    for (const [index, points] of [...steps, []].entries()) {
      const type = index === 0 ? "touchStart" : points.length > 0 ? "touchMove" : "touchEnd";
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    }
  }
  const [[x], { zoom }] = [await onPage([0, 0]), await view()];
  await touch([[700, 400]], [[750, 400]], [[800, 400]]);
  await becomes(async () => Math.round((await onPage([0, 0]))[0] - x), 100);
  await touch([[650, 400], [750, 400]], [[600, 400], [800, 400]]);
  await becomes(async () => ((await view()).zoom / zoom).toFixed(1), "2.0");

  await board.evaluate((board) => board.revealNote("n299"));
  await card("Note 299").click();
  assert.ok(await stage.locator("[data-node]").count() < 40);
}, { hasTouch: true });
