import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { afterRun, Repository } from "../support/repository.ts";
import { button, cell, openCells, PATH } from "./notebook_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

function plot(colour) {
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="200"><rect width="600" height="200" fill="${colour}"/></svg>`;
  return code("plot()", { outputs: [{ output_type: "display_data", metadata: {}, data: { "image/svg+xml": svg } }] });
}

panelTest("the panel compares with a git revision, figures side by side, and merges a marked file", async (panel) => {
  const { page, box } = panel;
  const repository = new Repository(box);
  repository.commit(PATH, notebook([code("rate = 1"), plot("teal"), code("gone()")]));
  await openCells(panel, ["loading"]);
  box.write(PATH, notebook([code("rate = 2"), plot("orange")]));
  await cell(page, 2).getByText("plot()").waitFor();
  await page.locator(".toolbar").getByRole("button", { name: "More" }).click();
  await page.getByRole("menuitem", { name: "Compare with" }).click();
  const answer = async (text) => {
    await page.getByLabel("A git revision").fill(text);
    await page.keyboard.press("Enter");
  };
  await answer("nowhere");
  await page.getByText("git finds no such revision").waitFor();
  await answer("HEAD");
  await page.getByText("3 cells differ from HEAD").waitFor();
  await becomes(() => page.locator(".added, .removed").allInnerTexts(), ["-rate = 1", "+rate = 2", "-gone()"]);
  const [before, after] = await Array.fromAsync(
    ["Before", "Now"],
    (name) => page.getByRole("figure", { name }).locator("img").boundingBox(),
  );
  assert.ok(before.y === after.y && before.x + before.width <= after.x);
  await becomes(() => axeFindings(page), []);
  repository.git("checkout", "--", PATH);
  await page.getByText("No cell differs from HEAD").waitFor();
  await button(page, "End the comparison").click();
  await page.locator(".comparison").waitFor({ state: "detached" });

  repository.merge(
    PATH,
    afterRun(1, ["a = 1", "b = 1"]),
    afterRun(4, ["a = 1", "b = 2"]),
    afterRun(7, ["a = 3", "b = 3"]),
  );
  await button(page, "Merge by cell").waitFor();
  await page.reload();
  await button(page, "Merge by cell").waitFor();
  await button(page, "Merge by cell").click();
  await page.getByText("Conflicts remain in cell 2").waitFor();
  await cell(page, 2).getByText("<<<<<<< ours").waitFor();
  assert.equal(box.sources(PATH)[0], "a = 3");
});

/** Runs in the page. */
function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}

panelTest(
  "a difference below a tall cell, and a merge's many conflicts, are shown within the window",
  async (panel) => {
    const { page, box } = panel;
    const repository = new Repository(box);
    const tall = (last) => `${"pass\n".repeat(100)}${last}`;
    repository.commit(PATH, notebook([code(tall("a = 1")), code(tall("b = 1"))]));
    await openCells(panel, [tall("a = 2"), tall("b = 2")]);
    await page.locator(".toolbar").getByRole("button", { name: "More" }).click();
    await page.getByRole("menuitem", { name: "Compare with" }).click();
    await page.getByLabel("A git revision").fill("HEAD");
    await page.keyboard.press("Enter");
    await becomes(() => page.getByText("+a = 2").evaluate(isInView), true);
    await page.locator(".comparison").getByRole("button", { name: /^Next/ }).click();
    await becomes(() => page.getByText("+b = 2").evaluate(isInView), true);
    await button(page, "End the comparison").click();

    repository.git("checkout", "--", PATH);
    const side = (value) => afterRun(value, Array.from({ length: 300 }, (_, n) => `name${n} = ${value}`));
    repository.merge(PATH, side(1), side(2), side(3));
    await button(page, "Merge by cell").click();
    const told = page.getByRole("alert").filter({ hasText: "cell 11, and 289 more." });
    await becomes(() => told.evaluate(isInView), true);
  },
);
