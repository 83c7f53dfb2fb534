/** What must hold for more pages than a browser has connections, wherever the panel is shown. */
import type { Page } from "playwright-core";
import { code, gate, notebook } from "../support/notebooks.ts";
import type { Sandbox } from "../support/product.ts";
import { cell, editor, press, typeAtEnd } from "./notebook_page.ts";
import { becomes } from "./waiting.ts";

export const SHARED_NOTEBOOK = notebook([code(gate()), code("typed = 1")]);

/** Each page shows `SHARED_NOTEBOOK`. `meanwhile` runs while each has a call that waits for the kernel. */
export async function checkPagesWork(
  box: Sandbox,
  path: string,
  pages: Page[],
  meanwhile = async () => {},
): Promise<void> {
  const [first, last] = [pages[0], pages.at(-1)!];
  await editor(first, 1).click();
  await press(first, "Control+Enter");
  for (const page of pages) await cell(page, 1).locator("nb-output-area").getByText("started").waitFor();

  let ended = 0;
  const answers = pages.map((page, index) =>
    page.locator("nb-app").evaluate(
      async ({ api }, input) => JSON.stringify(await api.call("run_code", input)),
      { path, code: `"page" + "${index}"`, timeoutSeconds: 300 },
    ).finally(() => ended++)
  );
  answers.forEach((answer) => answer.catch(() => {}));
  await typeAtEnd(last, 2, "23");
  await becomes(() => box.sources(path)[1], "typed = 123");
  for (const page of pages) await page.getByText("typed = 123").waitFor();
  await meanwhile();
  await becomes(() => ended, 0);

  box.write("go", "");
  for (const [index, answer] of answers.entries()) await becomes(() => answer, new RegExp(`page${index}`));
}
