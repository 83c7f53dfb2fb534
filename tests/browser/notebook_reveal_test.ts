import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { grownTo, isInView, LATE } from "./late_heights.ts";
import { panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

const plain = (count: number) => Array.from({ length: count }, (_, index) => code(`x = ${index}`));

panelTest("a cell that is opened stays in view as what lies above it gets its height", async ({ box, page, open }) => {
  const lost = [];
  for (const [kind, late] of Object.entries(LATE)) {
    for (const [before, after] of [[0, 0], [40, 0], [3, 40]]) {
      const path = box.write(
        `${kind}_${before}.ipynb`,
        notebook([...plain(before), late, code("wanted = 1"), ...plain(after)]),
      );
      const cell = `c${before + 1}`;
      // The first is opened by a link, and the others in a page that is there already.
      if (before === 0) await open(path, { cell });
      else await page.locator("nb-app").evaluate((app, [path, cellId]) => app.open(path, { cellId }), [path, cell]);
      await page.locator(`nb-cell.current[data-id="${cell}"]:visible`).waitFor();
      await grownTo(page, 700);
      if (!await isInView(page, cell)) lost.push(path);
    }
  }
  assert.deepEqual(lost, []);

  // A card may name a cell that the page has not heard of yet.
  await open(box.write("later.ipynb", notebook([code("first = 1")])), { cell: "c2" });
  await page.getByText("first").waitFor();
  box.write("later.ipynb", notebook([code("first = 1"), LATE.chart, code("wanted = 1")]));
  await grownTo(page, 700);
  assert.ok(await isInView(page, "c2"));
});

panelTest("a cell that is opened gives way once the person scrolls", async ({ box, page, open }) => {
  const gate = Promise.withResolvers<void>();
  await page.route("**/frame_vega.html*", (route) => gate.promise.then(() => route.continue()));
  await open(box.write("n.ipynb", notebook([...plain(30), LATE.chart, code("wanted = 1")])), { cell: "c31" });
  const list = page.locator("nb-cell-list");
  const scrolled = () => list.evaluate(({ scrollTop }) => scrollTop);
  await becomes(() => isInView(page, "c31"), true);
  await page.locator("nb-frame").waitFor();
  await page.getByText("wanted").hover();
  const before = await scrolled();
  await page.mouse.wheel(0, -100);
  await becomes(async () => await scrolled() <= before - 100, true);
  const place = async () => (await page.locator('nb-cell[data-id="c29"]').boundingBox())!.y;
  const chosen = await place();
  gate.resolve();
  await grownTo(page, 700);
  assert.deepEqual([await place(), await isInView(page, "c31")], [chosen, false]);
});
