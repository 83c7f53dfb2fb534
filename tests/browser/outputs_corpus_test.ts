/// <reference lib="dom" />
import assert from "node:assert/strict";
import { relative } from "node:path";
import { Failure } from "../../server/common/failure.ts";
import { parseNotebook } from "../../server/common/notebook/parse.ts";
import { CORPUS, corpusNotebooks, NO_CORPUS } from "../support/paths.ts";
import { panelTest } from "./panel.ts";

/** Nothing for a file that is not a notebook after all. */
function cellCountOf(bytes: Uint8Array): number | undefined {
  try {
    return parseNotebook(bytes).cells.length;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

/** Runs in the page. Scrolls to the end a screen at a time, each once it is drawn, and tells what it met. */
async function readThrough(list: HTMLElement, expected: number): Promise<{ cells: number; failures: string[] }> {
  const inside = (root: ParentNode): Element[] =>
    [...root.querySelectorAll(":not(.content *)")].flatMap((
      one,
    ) => [one, ...one.shadowRoot ? inside(one.shadowRoot) : []]);
  const isInView = (element: Element): boolean => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > list.getBoundingClientRect().top && top < innerHeight;
  };
  const isPending = (element: Element): boolean =>
    element.matches(":not(:defined), .stand-in") || (element.matches(".box[aria-busy=true]") && isInView(element)) ||
    (element.matches("nb-rich-output") && element.shadowRoot!.childElementCount === 0);
  const [cells, failures] = [new Set<string>(), new Set<string>()];
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const elements = inside(list);
    if (elements.some(isPending)) continue;
    for (const element of elements) {
      if (element.matches("nb-cell")) cells.add(element.ariaLabel!);
      if (element.matches("p.bar, p.note") && /could not be loaded/.test(element.textContent)) {
        failures.add(element.textContent);
      }
    }
    // Cells that turn out shorter than was guessed bring others into view, which are drawn a frame later.
    if (cells.size >= expected && list.scrollTop + list.clientHeight >= list.scrollHeight - 1) {
      return { cells: cells.size, failures: [...failures] };
    }
    list.scrollTop += list.clientHeight * 0.8;
  }
  return { cells: cells.size, failures: [...failures, "It never came to rest"] };
}

panelTest("every notebook of the corpus is shown to its last cell without a console error", async (panel) => {
  const { page, box } = panel;
  for (const file of corpusNotebooks()) {
    const bytes = Deno.readFileSync(file);
    const path = box.write(relative(CORPUS, file), bytes);
    const cells = cellCountOf(bytes);
    await panel.open(path);
    const notebook = page.locator("nb-notebook:visible");
    if (cells === undefined) await notebook.getByRole("alert").first().waitFor();
    else {assert.deepEqual(
        await notebook.locator("nb-cell-list").evaluate(readThrough, cells),
        { cells, failures: [] },
        path,
      );}
    // Otherwise each notebook's tab would come back with the next.
    await page.evaluate("localStorage.clear(), sessionStorage.clear()");
  }
}, { ignore: NO_CORPUS, viewport: { width: 1000, height: 3000 } });
