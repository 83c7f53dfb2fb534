import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { heavyImage } from "../support/heavy_image.ts";
import { assertValid, code, markdown, notebook } from "../support/notebooks.ts";
import {
  button,
  cell,
  editor,
  holdSaves,
  openCells,
  PATH,
  press,
  pressTwice,
  saved,
  shownSources,
  typeAtEnd,
} from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { tab, toast } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

panelTest("a cell with two texts is not run or reshaped, and taking theirs can be undone", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, ["a", "b"]);
  const release = await holdSaves(page);
  await typeAtEnd(page, 1, " mine");
  box.write(PATH, notebook([code("theirs"), code("b")]));
  await button(page, "Keep mine").waitFor();
  release();
  await press(page, "Shift+Enter", "ArrowLeft", "Control+Shift+Minus", "Escape", "Shift+m");
  await pressTwice(page, "d");
  await toast(page, "Choose one first").waitFor();
  await becomes(shownSources(page), ["a mine", "b"]);

  await button(page, "Take theirs").click();
  await editor(page, 1).getByText("theirs").waitFor();
  await toast(page, "Your text was dropped").getByRole("button", { name: "Undo" }).click();
  await button(page, "Keep mine").click();
  await saved(panel, "a mine", "b");
  await becomes(() => page.locator(".stray").count(), 0);
});

panelTest("a file that is deleted while it is open can be written back, with the typing since", async (panel) => {
  const { page, box } = panel;
  const outputs = [{ output_type: "stream", name: "stdout", text: "kept" }];
  await openCells(panel, [code("a", { execution_count: 1, outputs }), markdown("# b")], { minor: 4 });
  await page.getByText("kept").waitFor();
  Deno.removeSync(box.path(PATH));
  await page.getByText("file is not there").waitFor();
  await page.locator(".save-state.unsaved").waitFor();
  const refused = page.waitForResponse("**/api/save_source");
  await typeAtEnd(page, 1, "1");
  await refused;
  await button(page, "Save it again").click();
  await page.locator(".save-state.saved").waitFor();
  await saved(panel, "a1", "# b");
  const release = await holdSaves(page);
  await typeAtEnd(page, 1, "2");
  // The save that failed while the file was gone is no longer news.
  await page.locator(".save-state.saving").waitFor();
  release();
  await saved(panel, "a12", "# b");
  assert.equal(box.shown(PATH, 0), "kept");
  await becomes(() => page.locator(".notice", { hasNotText: "is not defined" }).count(), 0);
  await assertValid(box.path(PATH));
});

panelTest("images come when near, and what is cut, copied or written back has the real ones", async (panel) => {
  const { page, box } = panel;
  const images = Array.from(
    { length: 14 },
    (_, n) => heavyImage(1600, 800 + n, n === 12 ? { width: 500 } : undefined),
  );
  const storedImages = () =>
    JSON.parse(box.text(PATH)).cells.map(({ outputs }) =>
      images.findIndex((image) => isDeepStrictEqual([image], outputs))
    );
  const figure = (number: number) => cell(page, number).locator("img.figure");
  const shows = (number: number, height: number) =>
    becomes(
      () => figure(number).evaluate((image: HTMLImageElement) => image.matches(".stand-in") || image.naturalHeight),
      height,
    );
  let gate = Promise.withResolvers<"continue" | "abort">();
  await page.route("**/api/output?*", async (route) => await route[await gate.promise]().catch(() => {}));
  panel.allowErrors(/net::ERR_/);
  await openCells(panel, images.map((image, n) => code(`${n}`, { outputs: [image] })));
  await shows(1, 800);

  await press(page, "End");
  const sizes = () =>
    Promise.all(
      [13, 14].map((number) => figure(number).evaluate(({ clientWidth, clientHeight }) => [clientWidth, clientHeight])),
    );
  await becomes(async () => (await sizes()).every(([, height]) => height > 0), true);
  const blanks = await sizes();
  assert.equal(blanks[0][0], 500);
  gate.resolve("abort");
  const haveFailed = () => Promise.all([13, 14].map((n) => cell(page, n).getByText("could not be loaded").waitFor()));
  await haveFailed();
  // Were it deleted, the clipboard would have no image to paste.
  await press(page, "x");
  await toast(page, "cannot be reached").waitFor();
  await haveFailed();
  gate = Promise.withResolvers();
  gate.resolve("continue");
  for (const number of [13, 14]) await cell(page, number).getByRole("button", { name: "Try again" }).click();
  await Promise.all([shows(13, 812), shows(14, 813)]);
  assert.deepEqual(await sizes(), blanks);

  // An image that is on its way does not take the place of a newer one.
  gate = Promise.withResolvers();
  await panel.open(PATH, { cell: "c13" });
  await cell(page, 14).locator(".stand-in").waitFor();
  box.write(PATH, notebook(images.with(13, images[0]).map((image, n) => code(`${n}`, { outputs: [image] }))));
  await shows(14, 800);

  // The paste is asked for before any of the cut cells' images has come.
  await press(page, "Shift+ArrowUp", "Shift+ArrowUp", "x", "Home", "v");
  gate.resolve("continue");
  await becomes(storedImages, [0, 11, 12, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  Deno.removeSync(box.path(PATH));
  await button(page, "Save it again").click();
  await page.locator(".save-state.saved").waitFor();
  assert.deepEqual(storedImages(), [0, 11, 12, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);

  await press(page, "End");
  await shows(14, 810);
  await press(page, "c");
  let fetchedAgain;
  await panel.restart(() => void (fetchedAgain = page.waitForResponse("**/api/output?*")));
  await fetchedAgain;
  await shows(14, 810);
  await press(page, "v");
  await becomes(() => storedImages().slice(-3), [9, 10, 10]);
});

panelTest("with the browser's storage full, typing is saved, or guarded until it can be", async (panel) => {
  const { page } = panel;
  await openCells(panel, ["a"]);
  await page.evaluate(() => {
    for (let size = 2 ** 22; size >= 1;) {
      try {
        localStorage.setItem(`filler${localStorage.length}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await typeAtEnd(page, 1, "1");
  await saved(panel, "a1");
  const warning = page.getByText("cannot keep your unsaved typing");
  await panel.restart(async () => {
    await page.keyboard.type("2");
    await warning.waitFor();
    await tab(page, "n").click({ button: "middle" });
    await button(page, "Cancel").click();
  });
  await saved(panel, "a12");
  await warning.waitFor({ state: "detached" });
});

panelTest("typing goes on after a save, though an agent changes the cell's type or deletes it", async (panel) => {
  const { page, box } = panel;
  const [agent] = await Promise.all([box.agent(), openCells(panel, ["a", "b"])]);
  const interfere = async (operation: object): Promise<void> => {
    await page.locator(".save-state.saved").waitFor();
    await agent.call("read_notebook", { path: PATH });
    await agent.edit(PATH, { cellId: "c0", ...operation });
  };
  await typeAtEnd(page, 1, "1");
  await saved(panel, "a1", "b");
  await interfere({ op: "set_type", type: "markdown" });
  await page.getByRole("group", { name: "Cell 1, Markdown" }).waitFor();
  await page.keyboard.type(" add");
  await saved(panel, "a1 add", "b");

  await interfere({ op: "delete" });
  await page.locator(".stray textarea:focus").waitFor();
  await page.keyboard.type(" more");
  await button(page, "Put it back as a cell").click();
  await saved(panel, "a1 add more", "b");

  await page.keyboard.type("!");
  await button(page, "Delete cell").click();
  await saved(panel, "b");
  await page.locator(".save-state.saved").waitFor();
  await becomes(() => page.locator(".stray").count(), 0);
});
