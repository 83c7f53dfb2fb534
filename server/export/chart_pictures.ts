import type { Output } from "../common/notebook/format.ts";
import { chartToDraw } from "../common/outputs/charts/to_draw.ts";
import { bundleOf } from "../common/outputs/mime.ts";
import type { ChartPicture } from "../pictures/charts.ts";
import type { ExportedNotebook } from "./formats.ts";

/** Of each output that is a chart, and has no image of its own. */
export async function chartPictures({ cells }: ExportedNotebook): Promise<Map<Output, ChartPicture>> {
  const outputs = cells.flatMap((cell) => cell.outputs);
  const charts = outputs.map((output) => chartToDraw(bundleOf(output)));
  if (!charts.some(Boolean)) return new Map();
  const pictures = await (await import("../pictures/charts.ts")).drawCharts(charts.filter((one) => one !== undefined));
  return new Map(outputs.filter((_, at) => charts[at]).map((output, at) => [output, pictures[at]]));
}
