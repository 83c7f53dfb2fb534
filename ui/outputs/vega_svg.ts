/** Vega without a page. server/doors/cli/draw_vega.ts runs this, in a process that may reach nothing. */
import * as vega from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { isRecord } from "../../server/common/is_record.ts";
import type { Chart } from "../../server/common/outputs/charts/spec.ts";

const CONTAINER = { width: 700, height: 350 };

/** In ems, near those of the font that the SVG is drawn in. */
function widthOf(letter: string): number {
  if (/[ijlI.,:;'|! ]/.test(letter)) return 0.31;
  if (/[frt()[\]/-]/.test(letter)) return 0.39;
  return /[mwMW%@\u2e80-\uffff]/.test(letter) ? 1 : /[A-Z]/.test(letter) ? 0.7 : 0.63;
}

/** With no canvas to measure on, Vega takes every letter for 0.8 em, and so cuts labels that a page shows whole. */
function textWidth({ fontSize = 11 }: { fontSize?: number }, text: unknown): number {
  return fontSize * [...String(text ?? "").trim()].reduce((sum, letter) => sum + widthOf(letter), 0);
}

export async function drawVega({ library, spec }: Chart): Promise<{ svg: string; width: number }> {
  if (!isRecord(spec)) throw new Error("its specification is not a JSON object");
  (vega as unknown as { textMetrics: { width: typeof textWidth } }).textMetrics.width = textWidth;
  const sizes = Object.entries(CONTAINER).filter(([side]) => spec[side] === "container");
  const sized = { ...spec, ...Object.fromEntries(sizes) };
  // Vega reports these and draws on, which would give the picture of a chart without its data.
  const faults: string[] = [];
  const logger = Object.assign(vega.logger(vega.None), {
    error: (fault: unknown) => faults.push(fault instanceof Error ? fault.message : String(fault)),
  });
  const loader = Object.assign(vega.loader(), {
    sanitize(address: string, { context }: { context?: string } = {}): Promise<{ href: string }> {
      if (/^data:image\//i.test(address)) return Promise.resolve({ href: address });
      if (context !== "href") faults.push(`it needs ${address}, and charts have no files or network`);
      return Promise.reject(new Error("Outputs have no network"));
    },
  });
  const full = library === "vega" ? sized as vega.Spec : compile(sized as unknown as TopLevelSpec, { logger }).spec;
  const view = new vega.View(vega.parse(full), { renderer: "none", loader, logger });
  try {
    const svg = await view.toSVG();
    if (faults.length > 0) throw new Error(faults[0]);
    return { svg, width: Number(/\swidth="([\d.]+)"/.exec(svg)?.[1]) };
  } finally {
    view.finalize();
  }
}
