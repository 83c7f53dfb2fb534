import assert from "node:assert/strict";
import { code } from "../support/notebooks.ts";
import { canvasIn } from "./board_page.ts";
import { button, cell, openCells, press, retype } from "./notebook_page.ts";
import { display, scriptsOf } from "./outputs_rig.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { tab, tabNames, toast } from "./shell_parts.ts";
import { becomes, eventually } from "./waiting.ts";

const chunk = (text) => ({ output_type: "stream", name: "stdout", text });

panelTest("a cell and an output are pinned, and the board leads back from its tab or from beside", async (panel) => {
  const { page } = panel;
  const scripts = scriptsOf(page);
  const outputs = [chunk("first "), chunk("output"), display({ "text/plain": "second output" })];
  await openCells(panel, [code("report()", { execution_count: 1, outputs }), ...Array(40).fill("pass")]);
  await page.getByText("second output").hover();
  assert.equal(
    (await scripts()).match(/nb-board-surface|Filter variables|Verify now|Connect to a Jupyter/)?.[0],
    undefined,
  );
  await button(page, "Pin this output to board").last().dblclick();
  await toast(page, "Pinned").getByRole("button", { name: "Show" }).click();
  const board = page.locator("nb-board");
  const cards = board.locator(".card");
  await becomes(() => cards.filter({ hasText: "second output", hasNotText: "first" }).count(), 1);

  const splitter = page.getByRole("separator", { name: "Width of the notebook" });
  await splitter.press("ArrowLeft");
  await eventually(async () => {
    const [left, right] = [await page.locator("nb-notebook").boundingBox(), await board.boundingBox()];
    assert.equal(await splitter.getAttribute("aria-valuenow"), "53");
    assert.ok(left.x + left.width <= right.x && right.width > 400, JSON.stringify([left, right]));
  });
  await becomes(() => axeFindings(page), []);
  await retype(page, 2, "typed = 'just now'");
  await press(page, "Escape", "p");
  await toast(page, "just now").getByRole("button", { name: "Show" }).click();
  await board.locator(".card[data-selected]", { hasText: "just now" }).waitFor();

  await page.setViewportSize({ width: 360, height: 700 });
  await board.waitFor({ state: "detached" });
  await button(page, "Open the board").and(page.locator(".work button")).click();
  await page.waitForURL(/\?path=%3Aboard$/);
  await page.reload();
  await becomes(() => tabNames(page), ["n", "Board"]);
  await board.getByRole("button", { name: /^Fit/ }).click();
  await cards.filter({ hasText: "just now" }).getByRole("button", { name: "Open the cell" }).click();
  await cell(page, 2).and(page.locator(".current")).waitFor();
  await tab(page, "Board").click({ button: "middle" });
  await board.waitFor({ state: "detached" });
  await page.setViewportSize({ width: 1200, height: 800 });
  await board.waitFor();
  await button(page, "Board beside the notebook").click();
  await board.waitFor({ state: "detached" });
});

panelTest("a double click makes one pin, and one group", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, ["total = 1"]);
  await button(page, "Pin to board").dblclick();
  await toast(page, "Pinned").getByRole("button", { name: "Show" }).click();
  await button(page, "New group").dblclick();
  await page.keyboard.type("Sums\n");
  await becomes(() => canvasIn(box).nodes.map(({ label, type }) => label ?? type).sort(), ["Sums", "text"]);
});
