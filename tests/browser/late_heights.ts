/** Cells whose height is known only some time after they are first drawn. */
import type { Page } from "playwright-core";
import { code, markdown } from "../support/notebooks.ts";
import { becomes } from "./waiting.ts";

const showing = (data) => code("show()", { outputs: [{ output_type: "display_data", data, metadata: {} }] });
const SVG =
  '<svg xmlns="http://www.w3.org/2000/svg" width="500" height="900"><rect width="500" height="900" fill="teal"/></svg>';

export const LATE = {
  plot: showing({ "image/svg+xml": SVG }),
  chart: showing({
    "application/vnd.vegalite.v5+json": { data: { values: [{}] }, mark: "point", width: 300, height: 900 },
  }),
  maths: markdown(Array(12).fill("$$\\sum_{i=0}^{n} \\frac{\\int_0^1 x^i}{\\frac{a}{b}}$$").join("\n\n")),
};

/** Waits until some cell is that tall, and the list has had the frames to lay it out. */
export async function grownTo(page: Page, height: number): Promise<void> {
  const heights = () => page.locator("nb-cell:visible").evaluateAll((cells) => cells.map((one) => one.offsetHeight));
  await becomes(async () => Math.max(...await heights()) > height, true);
  await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}

export function isInView(page: Page, id: string): Promise<boolean> {
  return page.locator(`nb-cell[data-id="${id}"]:visible`).evaluate((cell) => {
    const [inner, outer] = [cell, cell.closest("nb-cell-list")].map((one) => one.getBoundingClientRect());
    return inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
  });
}
