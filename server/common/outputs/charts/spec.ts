import { joinText, type MimeBundle } from "../../notebook/format.ts";
import { chartLibraryOf, jsonOf } from "../mime.ts";
import { jsonAfter } from "./script_json.ts";

export interface Chart {
  library: "plotly" | "vegalite" | "vega";
  /** Untrusted JSON of any shape. */
  spec: unknown;
}

/** The Plotly, Vega or Vega-Lite chart that a bundle holds, under its own type or inside a script. */
export function chartOf(bundle: MimeBundle): Chart | undefined {
  for (const [mime, value] of Object.entries(bundle)) {
    const library = chartLibraryOf(mime);
    if (library && library !== "bokeh") return { library, spec: jsonOf(value) };
  }
  const html = joinText(bundle["text/html"]);
  return html.includes("<script") ? plotlyIn(html) ?? vegaIn(html) : undefined;
}

/** Whether this is the script that Plotly sends ahead of its charts. */
export function onlyLoadsPlotly(html: string): boolean {
  return html.includes("window.PlotlyConfig") && !html.includes("<div");
}

function plotlyIn(html: string): Chart | undefined {
  const [data, layout, config] = jsonAfter(html, /Plotly\.(?:newPlot|react)\(\s*["'][^"']{1,200}["'],/);
  if (!data) return undefined;
  const [frames] = jsonAfter(html, /Plotly\.addFrames\(\s*["'][^"']{1,200}["'],/);
  return { library: "plotly", spec: { data, layout, config, frames } };
}

function vegaIn(html: string): Chart | undefined {
  const [spec] = html.includes("vegaEmbed") ? jsonAfter(html, /\}\)\((?=\{")|\bspec\s*=(?=\s*\{\s*")/) : [];
  return spec ? { library: html.includes("/schema/vega/") ? "vega" : "vegalite", spec } : undefined;
}
