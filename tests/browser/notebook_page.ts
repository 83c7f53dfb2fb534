/** What the editor's tests do and look for in the page. */
import type { Locator, Page } from "playwright-core";
import { code, notebook } from "../support/notebooks.ts";
import type { Panel } from "./panel.ts";
import { becomes } from "./waiting.ts";

export const PATH = "n.ipynb";

/** A string stands for a code cell. Cells get the ids c0, c1 and so on. */
export async function openCells({ box, page, open }: Panel, cells: (string | object)[], options = {}): Promise<void> {
  box.write(PATH, notebook(cells.map((one) => typeof one === "string" ? code(one) : one), options));
  await open(PATH);
  await page.locator("nb-cell").first().waitFor();
}

export const cell = (page: Page, number: number): Locator =>
  page.getByRole("group", { name: new RegExp(`^Cell ${number},`) });

/** A cell that nobody has come near has only a sketch of its editor. */
const SOURCE = ".cm-content, .sketch";

export const editor = (page: Page, number: number): Locator => cell(page, number).locator(SOURCE);

export const shownSources = (page: Page) => (): Promise<string[]> => page.locator(SOURCE).allInnerTexts();

export const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });

export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** Such as D D. The two are stamped with one time, so that a stall cannot make separate keys of them. */
export async function pressTwice(page: Page, key: string): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  const timestamp = Date.now() / 1000;
  for (const type of ["keyDown", "keyUp", "keyDown", "keyUp"] as const) {
    await devtools.send("Input.dispatchKeyEvent", { type, key, timestamp });
  }
}

export async function retype(page: Page, number: number, text: string): Promise<void> {
  await editor(page, number).click();
  await cell(page, number).locator(".cm-content").fill(text);
}

export async function typeAtEnd(page: Page, number: number, text: string): Promise<void> {
  await editor(page, number).click();
  await press(page, "Control+End");
  await page.keyboard.type(text);
}

export function saved({ box }: Panel, ...sources: string[]): Promise<void> {
  return becomes(() => box.sources(PATH), sources);
}

/** Keeps the page's saves from the host, as a slow network would, until the returned function is called. */
export async function holdSaves(page: Page): Promise<() => void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  await page.route("**/api/save_source", (route) => promise.then(() => route.continue()).catch(() => {}));
  return resolve;
}
