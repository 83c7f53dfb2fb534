/** Finds the parts of the panel's shell, and does to them what a person would. */
import type { Locator, Page } from "playwright-core";

export function entry(page: Page, name: string): Locator {
  return page.locator("nb-files .entry").filter({ has: page.getByText(name, { exact: true }) });
}

export function entryNames(page: Page): Promise<string[]> {
  return page.locator("nb-files .entry .name").allTextContents();
}

export function tab(page: Page, title: string): Locator {
  return page.locator("nb-tab-bar").getByRole("tab").filter({ has: page.getByText(title, { exact: true }) });
}

export function tabNames(page: Page): Promise<string[]> {
  return page.locator("nb-tab-bar .name").allTextContents();
}

export function toast(page: Page, text: string): Locator {
  return page.locator("nb-toasts .toast").filter({ hasText: text });
}

export async function chooseForFile(page: Page, name: string, action: string): Promise<void> {
  await entry(page, name).click({ button: "right" });
  await page.getByRole("menuitem", { name: action }).click();
}

/** Drops a file of `text`, repeated, as if from the desktop. */
export async function dropFile(target: Locator, name: string, text: string, times = 1): Promise<void> {
  const dataTransfer = await target.page().evaluateHandle(({ name, text, times }) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text.repeat(times)], name));
    return transfer;
  }, { name, text, times });
  await target.dispatchEvent("dragover", { dataTransfer });
  await target.dispatchEvent("drop", { dataTransfer });
}

/** The editor of the text file in front. */
export const textEditor = (page: Page): Locator => page.locator("nb-file:not([inert]) .cm-content");

export async function shownText(page: Page): Promise<string> {
  return (await textEditor(page).locator(".cm-line").allTextContents()).join("\n");
}

export async function openText(page: Page, name: string): Promise<void> {
  await entry(page, name).click();
  await page.getByRole("textbox", { name }).and(page.locator(":focus")).waitFor();
}

export function tableRows(page: Page): Promise<string[][]> {
  return page.locator("nb-file:not([inert]) tr")
    .evaluateAll((rows) => rows.map((row) => [...row.children].slice(1).map(({ textContent }) => textContent)));
}

export async function runFromPalette(page: Page, words: string): Promise<void> {
  await page.keyboard.press("Control+k");
  await page.locator("nb-palette input:focus").waitFor();
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
  await page.locator("nb-palette").waitFor({ state: "detached" });
}
