/** One short sitting in each of the engines that the main suite does not use. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { canvasIn, nodeIn, notePath, NOTES, writeBoard } from "../browser/board_page.ts";
import { serve } from "../browser/panel.ts";
import { becomes, eventually } from "../browser/waiting.ts";
import { code, notebook } from "../support/notebooks.ts";
import { PROJECT } from "../support/paths.ts";
import { productTest } from "../support/product.ts";
import { firefox, webkit } from "./drivers.ts";

const path = "n.ipynb";
const CELLS = [
  "total = 6",
  'import pandas as pd\npd.DataFrame({"units": [3, 1, 2]})',
  'import plotly.graph_objects as go\ngo.Figure(go.Bar(y=[1, 37]), {"title": "Bars", "height": 250})',
];

/** Runs in the page. Lit draws in promises, so its failures are rejections. */
function noteFaults() {
  // Under geckodriver, each script has a global object of its own.
  const faults = document.defaultView.faults = [];
  addEventListener("error", ({ message }) => faults.push(message));
  addEventListener("unhandledrejection", ({ reason }) => faults.push(`${reason} ${reason?.stack}`));
  addEventListener("securitypolicyviolation", ({ violatedDirective }) => faults.push(violatedDirective));
}

/** Runs in the page. */
function clippedIn(box) {
  const all = [...box.querySelectorAll("span, dt")];
  return all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent);
}

async function readsTheTour(page) {
  await page.sees("nb-markdown h1", "A tour of notebench");
  await page.sees("nb-markdown math");
  await page.screenshot("tour");
  assert.deepEqual(await page.read("[role=tab]", clippedIn), []);
  await page.click("nb-notebook button[aria-haspopup=menu]");
  assert.deepEqual(await page.read("[role=menu]", clippedIn), []);
  await page.screenshot("menu");
  await page.press("Escape");
}

async function editsAndRuns(page, box) {
  await page.click("button.entry", path);
  await page.click("nb-cell .editor", "total");
  await page.press("Control+End", ..." * 7", "Enter", ..."print(total)");
  // A key that is no command must not go into the editor that was left.
  await page.press("Escape", "q", "Shift+Enter");
  await page.sees("nb-output-area *", "42");
  assert.equal(box.sources(path)[0], "total = 6 * 7\nprint(total)");
  await page.press("a", "m", "Enter", ..."# Sales", "Shift+Enter");
  await page.sees("nb-markdown h1", "Sales");
  await becomes(() => box.sources(path)[1], "# Sales");

  await page.press("Shift+Enter");
  await page.click("button.explore");
  await page.click("nb-table button.sort");
  await becomes(() => page.read("nb-table tbody td", (cell) => cell.textContent), "1");
  await page.click("nb-table button", "Summaries");
  assert.deepEqual(await page.read("nb-table dl", clippedIn), []);
  await page.screenshot("table");
  await page.press("Escape");
}

async function drawsAChart(page) {
  await page.click("nb-cell .editor", "plotly");
  await page.press("Control+Enter");
  await page.sees("nb-frame [aria-busy=false]");
  await page.screenshot("chart");
  await page.post("frame", { id: await page.read("nb-frame iframe", (frame) => frame) });
  await page.sees(".gtitle", "Bars");
  await page.sees(".point path");
  await page.post("frame/parent");
}

async function dragsACell(page, box) {
  const { x, y } = await page.middleOf(".grip");
  await page.drag({ x, y }, { x, y: y - 30 }, { x, y: y - 220 });
  await becomes(() => box.sources(path).at(-1), CELLS[1]);
  assert.ok(await page.read("nb-cell-list", (list) => list.getRootNode().activeElement === list));
}

async function reviewsAnAgent(page, box) {
  const agent = await box.agent();
  await agent.edit(path, { op: "replace", cellId: "c0", oldText: "7", newText: "8" });
  await page.click(".comparison button", "Review");
  await page.sees(".change .added", "6 * 8");
  await page.screenshot("review");
  await page.click(".change button", "Undo");
  await becomes(() => box.sources(path)[0], "total = 6 * 7\nprint(total)");
}

async function usesTheBoard(page, box) {
  await page.click(".board-toggle");
  const from = await page.middleOf("nb-board [data-node]", "Wages");
  await page.drag(from, { x: from.x, y: from.y + 40 }, { x: from.x, y: from.y + 120 });
  await eventually(() => assert.ok(nodeIn(box, "b").y > 50));
  await page.press("Enter");
  await page.click("nb-board textarea", "Body");
  await page.press("Control+End", ..." Or not.");
  await becomes(() => box.text(notePath("b")), /Flat since spring\.\s+Or not\./);
  const sidewaysScroll = (field) => field.getRootNode().host.scrollWidth - field.getRootNode().host.clientWidth;
  assert.equal(await page.read("nb-board textarea", sidewaysScroll, "Body"), 0);
  await page.screenshot("board");
  assert.equal(canvasIn(box).nodes.length, NOTES.length);
}

const STEPS = [readsTheTour, editsAndRuns, drawsAChart, dragsACell, reviewsAnAgent, usesTheBoard];

for (const launch of [firefox, webkit]) {
  productTest(`${launch.name}: editing, running, a chart, a review and the board`, async (box) => {
    box.write("tour.ipynb", Deno.readFileSync(join(PROJECT, "examples", "tour.ipynb")));
    box.write(path, notebook(CELLS.map((source) => code(source))));
    writeBoard(box, NOTES);
    const { baseUrl, token } = await serve(box);
    const page = await launch(box);
    await page.post("url", { url: `${baseUrl}?${new URLSearchParams({ token, path: "tour.ipynb" })}` });
    await page.evaluate(noteFaults);
    try {
      for (const step of STEPS) await step(page, box);
    } finally {
      await page.screenshot("end");
      assert.deepEqual(await page.evaluate(() => document.defaultView.faults), []);
    }
  });
}
