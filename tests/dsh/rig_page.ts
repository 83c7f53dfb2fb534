/** DSH's page in a real Chromium. */
import assert from "node:assert/strict";
import { join } from "node:path";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { launchBrowser } from "../browser/panel.ts";
import { until } from "../support/product.ts";
import { type Harness, type HarnessOptions, harnessTest } from "./rig.ts";

const PATIENCE_MS = 60_000;

/** The page starts blank, so that workspaces can be added first. Fails if it throws or asks anything of another host. */
export function pageTest(
  name: string,
  body: (dsh: Harness, page: Page, test: Deno.TestContext) => Promise<void>,
  { browser: settings, ...options }: HarnessOptions & { browser?: BrowserContextOptions } = {},
): void {
  harnessTest(name, async (dsh, test) => {
    const browser = await launchBrowser();
    try {
      const context = await browser.newContext({
        viewport: { width: 1400, height: 900 },
        locale: "en-US",
        ...settings,
      });
      context.setDefaultTimeout(PATIENCE_MS);
      const faults: string[] = [];
      context.on("weberror", (error) => faults.push(`Uncaught ${error.error().stack}`));
      await context.route((url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1", (route) => {
        faults.push(`Asked another host for ${route.request().url()}`);
        return route.abort();
      });
      await body(dsh, await context.newPage(), test);
      assert.deepEqual(faults, []);
    } finally {
      await browser.close();
    }
  }, options);
}

/** Sends these lines from the composer. */
export async function say(page: Page, ...lines: string[]): Promise<void> {
  const composer = page.locator("textarea:visible").last();
  await composer.fill(lines.join("\n"));
  await composer.press("Enter");
}

/** Also waits until Chat has drawn the turn's end, since until then its rows move and are replaced. */
export async function chat(dsh: Harness, page: Page, ...lines: string[]): Promise<string[]> {
  const ends = page.locator("[data-chat-flow-kind=turn-tail]");
  const lastEnd = () => ends.evaluateAll((rows) => rows.at(-1)?.dataset.chatFlowKey);
  const before = await lastEnd();
  const results = await dsh.turnOf(() => say(page, ...lines));
  await until(async () => await lastEnd() !== before, "Chat to show the turn's end");
  return results;
}

export const composer = (page: Page): Locator => page.locator("[data-composer-seat] textarea");

/** The text that a jump from a note has marked. */
export function highlighted(page: Page): Promise<string> {
  return page.evaluate(`[...CSS.highlights.get("notebench-passage") ?? []].join("")`);
}

/** Drags the mouse from the start of one element to the end of another. */
export async function drag(page: Page, first: Locator, last: Locator = first): Promise<void> {
  const edge = (locator: Locator, at: number) =>
    locator.evaluate((element, at) => {
      const range = new Range();
      range.selectNodeContents(element);
      const { left, right, top, height } = [...range.getClientRects()].filter(({ width }) => width > 1).at(at)!;
      return [at < 0 ? right - 1 : left + 1, top + height / 2] as const;
    }, at);
  await first.evaluate((element) => {
    getSelection()!.removeAllRanges();
    element.scrollIntoView({ block: "center" });
  });
  const [x, y] = await edge(first, 0);
  await page.mouse.move(x, y);
  await page.mouse.down();
  // The browser fixes the start at the first move, which has to come before the scroll.
  await page.mouse.move(x + 6, y);
  await last.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await page.mouse.move(...await edge(last, -1), { steps: 3 });
  await page.mouse.up();
}

/** The latest tool card with this title. */
export function card(page: Page, title: string): Locator {
  return page.locator("notebench-card", { hasText: title }).last();
}

/** For looking at, when NOTEBENCH_SCREENSHOTS names a folder. */
export async function photograph(page: Page, name: string): Promise<void> {
  const folder = Deno.env.get("NOTEBENCH_SCREENSHOTS");
  if (!folder) return;
  // DSH fades its side bar in on a timer.
  await page.waitForTimeout(500);
  await page.screenshot({ path: join(folder, `${name}.png`), animations: "allow" });
}
