/** What the tests of outputs share. */
import type { Locator, Page } from "playwright-core";
import { code, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import type { Panel } from "./panel.ts";

/** So that every cell is near the viewport. */
export const TALL = { viewport: { width: 1200, height: 4000 } };

export function display(data: Record<string, unknown>): unknown {
  return { output_type: "display_data", data, metadata: {} };
}

export function showing(...outputs: unknown[]): unknown {
  return code("pass", { outputs, execution_count: 1 });
}

export async function openCells({ box, open }: Panel, ...cells: unknown[]): Promise<void> {
  await open(box.write("n.ipynb", notebook(cells)));
}

/** Opens a notebook of these cells and has an agent run them, so that their outputs arrive as the panel looks on. */
export async function runCells(panel: Panel, ...sources: string[]): Promise<void> {
  const [agent] = await Promise.all([panel.box.agent(), openCells(panel, ...sources.map((source) => code(source)))]);
  await agent.call("execute_cells", { path: "n.ipynb", all: true, stopOnError: false });
}

export function outputs(page: Page): Locator {
  return page.locator("nb-output-area");
}

/** The text of every script that the page has asked for so far. */
export function scriptsOf(page: Page): () => Promise<string> {
  const bodies: Promise<string>[] = [];
  page.on("response", (response) => /\.js$/.test(response.url()) && bodies.push(response.text().catch(() => "")));
  return async () => (await Promise.all(bodies)).join("\n");
}

/** The two texts are in Markdown cells at those ends. */
export async function scrollToEndAndBack(page: Page, last: string, first: string): Promise<void> {
  for (const [top, text] of [[1e6, last], [0, first]] as const) {
    await until(async () => {
      await page.locator("nb-cell-list").evaluate((list, top) => list.scrollTop = top, top);
      return await page.locator("nb-markdown p", { hasText: text }).count() > 0;
    });
  }
}
