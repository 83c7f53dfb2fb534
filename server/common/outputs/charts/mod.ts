import { joinText, type MimeBundle } from "../../notebook/format.ts";
import { joinLines } from "../clip.ts";
import { chartLibraryOf } from "../mime.ts";
import { summarizeBokeh } from "./bokeh.ts";
import { summarizePlotly } from "./plotly.ts";
import { jsonAfter } from "./script_json.ts";
import { type Chart, chartOf, onlyLoadsPlotly } from "./spec.ts";
import { summarizeVega } from "./vega.ts";

const LONGEST_SUMMARY = 800;

/** One line for a Plotly, Vega, Vega-Lite or Bokeh chart or loading script; nothing for any other bundle. */
export function summarizeChart(bundle: MimeBundle): string | undefined {
  const summary = describeChart(chartOf(bundle)) ?? fromMimeType(bundle) ?? fromHtml(joinText(bundle["text/html"]));
  return summary && `[${joinLines(summary, LONGEST_SUMMARY)}]`;
}

function describeChart(chart: Chart | undefined): string | undefined {
  if (!chart) return undefined;
  return chart.library === "plotly"
    ? summarizePlotly(chart.spec)
    : summarizeVega(chart.spec, chart.library === "vegalite");
}

function fromMimeType(bundle: MimeBundle): string | undefined {
  for (const mime of Object.keys(bundle)) {
    if (chartLibraryOf(mime) === "bokeh") {
      return summarizeBokeh(bokehDocuments(joinText(bundle["application/javascript"])));
    }
    if (mime.includes("bokehjs_load")) return "loads Bokeh";
  }
  return undefined;
}

function fromHtml(html: string): string | undefined {
  if (/^\s*<div [^<>]*data-root-id=[^<>]*><\/div>\s*$/.test(html)) return "place for a Bokeh chart";
  if (!html.includes("<script")) return undefined;
  const documents = html.includes("Bokeh") && bokehDocuments(html);
  if (documents) return summarizeBokeh(documents);
  return onlyLoadsPlotly(html) ? "loads Plotly" : undefined;
}

function bokehDocuments(script: string): unknown {
  return jsonAfter(script, /\bdocs_json\s*=\s*'?(?=\{)|<script type="application\/json"[^<>]*>/)[0];
}
