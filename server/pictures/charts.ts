/** Pictures of Plotly and Vega charts. A model, a pin and an export all get the same one. */
import { digest } from "../common/notebook/digest.ts";
import type { Chart } from "../common/outputs/charts/spec.ts";
import { oneLine } from "../common/outputs/clip.ts";
import type { Figure } from "../common/outputs/mime.ts";
import { Turns } from "../common/turns.ts";
import { startBrowser } from "./browser.ts";
import { findBrowser } from "./find_browser.ts";
import { OnDemand } from "./on_demand.ts";
import { ChartFault, MOST_SIDE, type Raster } from "./painter.ts";
import { startVega, type VegaDrawing } from "./vega_process.ts";

export type ChartPicture =
  | {
    readonly figure: Figure;
    /** In CSS pixels. The PNG has more, so that small labels can be read. */
    readonly width: number;
    /** What is wrong with it. */
    readonly flaw?: string;
  }
  | { readonly figure?: undefined; readonly failure: string; readonly isChartAtFault?: boolean };

const SCALE = 1.5;
const MOST_KEPT_LENGTH = 8_000_000;

/** A browser takes hundreds of megabytes, so one runs at a time. */
const turns = new Turns();
/** The latest pictures, since a chart is run, then read, then pinned. */
const kept = new Map<string, ChartPicture>();

function keep(key: string, picture: ChartPicture): void {
  kept.set(key, picture);
  let length = 0;
  for (const [key, { figure }] of [...kept].reverse()) {
    if ((length += figure?.data.length ?? 0) > MOST_KEPT_LENGTH) kept.delete(key);
  }
}

async function drawOne(chart: Chart, vega: OnDemand<VegaDrawing>, browser?: OnDemand<Raster>): Promise<ChartPicture> {
  const pictureOf = ({ base64, width, flaw }: Raster): ChartPicture => ({
    figure: { mime: "image/png", data: base64 },
    width,
    flaw,
  });
  if (chart.library === "plotly") {
    if (!browser) throw new Error("a picture of a Plotly chart needs Chrome, Chromium, Edge or Brave");
    return pictureOf(await browser.draw(chart));
  }
  const { base64, width, needsFonts } = await vega.draw(chart);
  const withFonts = needsFonts && await browser?.draw(chart).catch(() => {});
  if (withFonts) return pictureOf(withFonts);
  return pictureOf({
    base64,
    width,
    flaw: needsFonts ? "its picture lacks the letters that are not Latin" : undefined,
  });
}

/** A picture of each chart, or the reason why there is none. No chart is begun after `seconds`. Never throws. */
export function drawCharts(charts: readonly Chart[], seconds = Infinity): Promise<ChartPicture[]> {
  const deadline = performance.now() + seconds * 1000;
  return turns.take(async () => {
    const program = findBrowser();
    const scaleFor = (width: number, height: number): number => Math.min(SCALE, MOST_SIDE / Math.max(width, height));
    const browser = program ? new OnDemand(() => startBrowser(program, scaleFor)) : undefined;
    const vega = new OnDemand(startVega);
    const pictures = await Array.fromAsync(charts, async (chart): Promise<ChartPicture> => {
      try {
        const key = digest(JSON.stringify(chart), 40);
        if (!kept.has(key) && performance.now() > deadline) return { failure: "there was no time left to draw it" };
        const picture = kept.get(key) ?? await drawOne(chart, vega, browser);
        keep(key, picture);
        return picture;
      } catch (error) {
        return { failure: oneLine((error as Error).message, 200), isChartAtFault: error instanceof ChartFault };
      }
    });
    await Promise.all([vega.close(), browser?.close()]);
    return pictures;
  });
}
