import { joinText, type MimeBundle } from "../../../notebook/format.ts";
import { oneLine } from "../clip.ts";
import { chartLibraryOf, jsonOf } from "../mime.ts";
import { summarizeBokeh } from "./bokeh.ts";
import { summarizePlotly } from "./plotly.ts";
import { jsonAfter } from "./script_json.ts";
import { summarizeVega } from "./vega.ts";

const LONGEST_SUMMARY = 800;

/** One line for a Plotly, Vega, Vega-Lite or Bokeh chart or loading script; nothing for any other bundle. */
export function summarizeChart(bundle: MimeBundle): string | undefined {
  const summary = fromMimeType(bundle) ?? fromHtml(joinText(bundle["text/html"]));
  return summary && `[${oneLine(summary, LONGEST_SUMMARY)}]`;
}

function fromMimeType(bundle: MimeBundle): string | undefined {
  for (const [mime, value] of Object.entries(bundle)) {
    const library = chartLibraryOf(mime);
    if (library === "plotly") return summarizePlotly(jsonOf(value));
    if (library === "bokeh") return summarizeBokeh(bokehDocuments(joinText(bundle["application/javascript"])));
    if (library) return summarizeVega(jsonOf(value), library === "vegalite");
    if (mime.includes("bokehjs_load")) return "loads Bokeh";
  }
  return undefined;
}

/** Libraries that emit HTML put the chart's JSON in a script, as an argument or a variable. */
function fromHtml(html: string): string | undefined {
  if (/^\s*<div [^<>]*data-root-id=[^<>]*><\/div>\s*$/.test(html)) return "place for a Bokeh chart";
  if (!html.includes("<script")) return undefined;
  const [data, layout] = jsonAfter(html, /Plotly\.(?:newPlot|react)\(\s*["'][^"']{1,200}["'],/);
  if (data) return summarizePlotly({ data, layout });
  if (html.includes("vegaEmbed")) {
    const [spec] = jsonAfter(html, /\}\)\((?=\{")|\bspec\s*=(?=\s*\{\s*")/);
    if (spec) return summarizeVega(spec, !html.includes("/schema/vega/"));
  }
  const documents = html.includes("Bokeh") && bokehDocuments(html);
  if (documents) return summarizeBokeh(documents);
  return html.includes("window.PlotlyConfig") && !html.includes("<div") ? "loads Plotly" : undefined;
}

function bokehDocuments(script: string): unknown {
  return jsonAfter(script, /\bdocs_json\s*=\s*'?(?=\{)|<script type="application\/json"[^<>]*>/)[0];
}
