/// <reference lib="dom" />
/** The panel as a door of `deno task bench --scale`: what a person does most, each until the frame that shows it. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Locator, Page } from "playwright-core";
import { launchBrowser } from "../browser/panel.ts";
import { hostPid } from "./notebench.ts";
import { cellId } from "./notebooks.ts";
import { type ElementPath, pressedToShown, type Sight, watchFor, WINDOW } from "./panel_clock.ts";
import { panel as editor } from "./panel_servers.ts";
import { cpuMilliseconds, peakMebibytes } from "./processes.ts";
import { NOTEBOOK } from "./product.ts";
import type { Door, Figures, Visit } from "./scale/doors.ts";
import { quantile, timed } from "./timing.ts";

/** Does something and gives the time that it took by the page's clock. */
type Action = (round: number) => Promise<number>;
/** Notes the median of some rounds under a name. */
type Step = (name: string, action: Action, rounds?: number) => Promise<void>;

const ROUNDS = 5;
const PAGE_PIXELS = 600;
const FLAT_FOLDER = "all";
const TO_HEAVY_CELL = "open, and show the heavy cell";

const inNotebook = (...path: string[]): ElementPath => ["nb-app", "nb-notebook", ...path];
const inCell = (index: number, ...path: string[]): ElementPath => inNotebook(`[data-id="${cellId(index)}"]`, ...path);
const outputOf = (index: number): ElementPath => inCell(index, "nb-output-area", ".item > *", ".lines, img");

const flush = (notebook: Element & { flush(): Promise<void> }): Promise<void> => notebook.flush();

async function timeUntil(page: Page, sight: Sight, act: () => Promise<unknown>): Promise<number> {
  await page.evaluate(watchFor, { ...sight, anywhere: true });
  await act();
  return await pressedToShown(page);
}

/** Runs in the page. Waits for a frame that adds no cell, since those out of view come a few at a time. */
async function cellsDrawn(notebook: Element): Promise<void> {
  const count = (): number => notebook.shadowRoot!.querySelectorAll("nb-cell").length;
  let before;
  while (before !== count()) {
    before = count();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  }
}

/** Runs in the page. Scrolls up in a long output if there is one, and gives the time to the end of the next frame. */
function scrollUp(list: Element, pixels: number): Promise<number> {
  const terminal = list.querySelector(".current nb-output-area")?.shadowRoot?.querySelector("nb-terminal");
  const scroller = terminal?.shadowRoot?.querySelector(".long") ?? list;
  const start = performance.now();
  scroller.scrollTop = scroller.scrollTop > 0 ? scroller.scrollTop - pixels : scroller.scrollHeight;
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start))));
}

async function notebookSteps(page: Page, step: Step, { cells, root }: Visit): Promise<void> {
  const heavy = cells - 1;
  const { keyboard } = page;
  const press = (sight: Sight, ...keys: string[]): Promise<number> =>
    timeUntil(page, sight, async () => {
      for (const key of keys) await keyboard.press(key);
    });
  const type = (index: number): Action => (round) =>
    press({ path: inCell(index, ".cm-line"), text: "#".repeat(round + 1) }, "#");
  const hasOutputs = readFileSync(join(root, NOTEBOOK)).includes('"output_type"');
  const heavyCell = { path: hasOutputs ? outputOf(heavy) : inCell(heavy, ".editor") };

  await step(TO_HEAVY_CELL, () => press(heavyCell, "End"));
  await step("scroll a page", () => page.locator("nb-cell-list").evaluate(scrollUp, PAGE_PIXELS), 2 * ROUNDS);
  await press({ path: inCell(0, ".cm-focused") }, "Home", "Enter", "Control+a");
  await keyboard.insertText('runs = globals().get("runs", 0) + 1; print(f"run {runs}.")');
  await step("type a key", type(0), ROUNDS);
  await press({ path: outputOf(0), text: "run 1." }, "Control+Enter");
  await step("run a cell", (round) => press({ path: outputOf(0), text: `run ${round + 2}.` }, "Control+Enter"), 3);
  await step("insert a cell", () => press({ path: inNotebook('.current[aria-label^="Cell 2,"]') }, "Escape", "b"));

  await press(heavyCell, "End");
  await step("run the heavy cell", () => press({ path: inCell(heavy, ".done") }, "Control+Enter"));
  const withoutHeavy = inNotebook(`.column:not(:has([data-id="${cellId(heavy)}"]))`);
  await step("delete the heavy cell", () => press({ path: withoutHeavy }, "d", "d"));
  await step("undo that", () => press(heavyCell, "z"));
  await press({ path: inCell(heavy, ".cm-focused") }, "End", "Enter", "Control+Home");
  await step("type a key, heavy cell", type(heavy), ROUNDS);
  await keyboard.press("Control+f");
  await step("find", () => press({ path: inNotebook(".tally"), text: "/" }, "1"));

  const button = (name: string): Locator => page.getByRole("button", { name, exact: true });
  await page.getByLabel("Find", { exact: true }).fill("print(");
  await page.getByLabel("Replace with").fill("print (");
  await button("Replace all").focus();
  await step("replace all, and save", () =>
    timed(async () => {
      await keyboard.press("Enter");
      await page.locator("nb-notebook").evaluate(flush);
    }));
  await button("Verify").click();
  const verified = { path: inNotebook("nb-verify", ".summary"), text: "Verify again" };
  await step("verify", () => timeUntil(page, verified, () => button("Verify now").click()));
}

/** One folder with every file under the root, which is the worst that these files could be for a listing. */
function gatherFiles(root: string): void {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  Deno.mkdirSync(join(root, FLAT_FOLDER));
  for (const [index, { parentPath, name }] of files.entries()) {
    Deno.linkSync(join(parentPath, name), join(root, FLAT_FOLDER, `${index} ${name}`));
  }
}

async function processesOf(browser: Browser): Promise<() => Promise<{ id: number; type: string }[]>> {
  const devtools = await browser.newBrowserCDPSession();
  return async () => (await devtools.send("SystemInfo.getProcessInfo")).processInfo;
}

/** Processor time is the browser's and the host's together, and goes on until the change is saved and drawn. */
export const panel: Door = async (visit) => {
  const { environment, root, cpu } = visit;
  await using server = await editor.serve(environment, root);
  await using browser = await launchBrowser();
  const [host, processes, page] = await Promise.all([
    hostPid(environment),
    processesOf(browser),
    browser.newPage(WINDOW),
  ]);
  const notebook = page.locator("nb-notebook");
  const spent = async (): Promise<number> => cpuMilliseconds([host, ...(await processes()).map(({ id }) => id)]);

  const figures: Figures = new Map();
  const step: Step = async (name, action, rounds = 1) => {
    const times = [];
    for (let round = 0; round < rounds; round++) {
      const before = cpu ? await spent() : 0;
      const elapsed = await action(round);
      await notebook.evaluate(cellsDrawn);
      // Keys in a row share one save, as a person's do.
      if (rounds === 1) await notebook.evaluate(flush);
      times.push(cpu ? await spent() - before : elapsed);
    }
    figures.set(name, quantile(times, 0.5));
  };

  await page.addInitScript(watchFor, { path: editor.firstEditor, text: "edits" });
  await step(
    "open",
    () => page.goto(server.linkTo(NOTEBOOK), { waitUntil: "commit" }).then(() => pressedToShown(page)),
  );
  await notebookSteps(page, step, visit);
  // Outputs begin to arrive during the opening, so the second part alone would flatter a small notebook.
  figures.set(TO_HEAVY_CELL, figures.get("open")! + figures.get(TO_HEAVY_CELL)!);
  gatherFiles(root);
  const folder = page.locator(`nb-files [data-folder="${FLAT_FOLDER}"] .entry`);
  const listed = { path: ["nb-app", "nb-files", '.entry.notebook[title*=" "]'] };
  await step("list a folder", () => timeUntil(page, listed, () => folder.click()));
  const pages = (await processes()).filter(({ type }) => type === "renderer");
  return figures.set("Peak memory of the page (MiB)", Math.max(...pages.map(({ id }) => peakMebibytes(id))));
};
