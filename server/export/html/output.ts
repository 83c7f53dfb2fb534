import { type DisplayOutput, isRecord, joinText, type Output } from "../../notebook/format.ts";
import { chartNote, viewBundle } from "../../present/outputs/bundle.ts";
import { bundleOf, figureOf, isPlaceholder, WIDGET } from "../../present/outputs/mime.ts";
import { renderOutput } from "../../present/outputs/render.ts";
import { fullTraceback } from "../../present/outputs/traceback.ts";
import { figureUri, type ImageResolver } from "../images.ts";
import { codeHtml } from "./highlight.ts";
import { markdownHtml } from "./markdown.ts";
import type { Maths } from "./maths.ts";
import { sanitise } from "./sanitise.ts";
import { escapeHtml, terminalHtml } from "./text.ts";

export interface CellContext {
  resolve: ImageResolver;
  maths: Maths;
  /** Unique to the cell. */
  scope: string;
}

export async function outputHtml(output: Output, context: CellContext): Promise<string> {
  if (output?.output_type === "stream") {
    return terminalBlock(joinText(output.text), output.name === "stderr" ? "stderr" : "text");
  }
  if (output?.output_type === "error") return terminalBlock(fullTraceback(output), "error");
  if (!isRecord((output as DisplayOutput)?.data)) return note((await renderOutput(output)).text);
  return imageHtml(output as DisplayOutput) ?? await markupHtml(output, context) ?? await textHtml(output);
}

export async function proseHtml(markdown: string, { resolve, maths, scope }: CellContext): Promise<string> {
  return `<div class="prose">${await sanitise(markdownHtml(markdown, maths, scope), resolve)}</div>`;
}

function imageHtml(output: DisplayOutput): string | undefined {
  const bundle = bundleOf(output);
  const figure = figureOf(bundle);
  const uri = figure && figureUri(figure);
  if (!uri) return undefined;
  const settings = isRecord(output.metadata) ? output.metadata[figure.mime] : undefined;
  const width = isRecord(settings) && Number.isFinite(settings.width) ? ` width="${settings.width}"` : "";
  const plain = joinText(bundle["text/plain"]);
  return `<img class="figure" alt="${escapeHtml(isPlaceholder(plain) ? "Output" : plain)}"${width} src="${uri}">`;
}

/** Nothing if there is no markup, or none that shows anything without its scripts. */
async function markupHtml(output: Output, context: CellContext): Promise<string | undefined> {
  const bundle = bundleOf(output);
  const chart = await chartNote(bundle);
  if (chart) return note(chart);
  if (WIDGET in bundle) return undefined;
  const html = await sanitise(joinText(bundle["text/html"]), context.resolve);
  if (/<(?:img|audio|video|hr|progress)\b/.test(html) || html.replace(/<[^<>]*>/g, "").trim()) {
    return `<div class="rich">${html}</div>`;
  }
  const markdown = joinText(bundle["text/markdown"]);
  if (markdown.trim()) return await proseHtml(markdown, context);
  const latex = joinText(bundle["text/latex"]).trim();
  if (!latex) return undefined;
  const formula = /^\\\[([^]*)\\\]$/.exec(latex)?.[1];
  const prose = await proseHtml(formula ? `$$${formula}$$` : latex, context);
  const isTypeset = prose.includes("<math") && !prose.includes("katex-error");
  return isTypeset ? prose : undefined;
}

async function textHtml(output: Output): Promise<string> {
  const bundle = bundleOf(output);
  const { form, text } = await viewBundle(bundle, "person");
  switch (form) {
    case "plain":
      return terminalBlock(joinText(bundle["text/plain"]), "text");
    case "json":
    case "latex":
      return `<div class="text">${codeHtml(text, form)}</div>`;
    default:
      return note(text);
  }
}

function terminalBlock(text: string, kind: "text" | "stderr" | "error"): string {
  return text.trim() && `<div class="${kind}"><pre><samp>${terminalHtml(text)}</samp></pre></div>`;
}

function note(text: string): string {
  return `<p class="note">${escapeHtml(text)}</p>`;
}
